#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command } from "commander";
import { toFailure } from "../protocol/errors.js";
import { printable } from "../screen/sequences.js";
import { commands } from "./commands.js";

const { version, description } = createRequire(import.meta.url)("flickmux/package.json");
const args = process.argv.length > 2 ? process.argv.slice(2) : ["attach"];
const wanted = args[0] === "help" ? args[1] : args[0];

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", () => process.exit());

try {
  const program = new Command("flickmux").description(description).version(version);
  for (const [name, { summary, load }] of Object.entries(commands)) {
    const command = program.command(name).description(summary);
    if (name === wanted) (await load()).define(command);
  }
  await program.parseAsync(args, { from: "user" });
} catch (error) {
  const failure = toFailure(error);
  if (args.includes("--json")) console.log(JSON.stringify({ error: failure }));
  console.error(printable(failure.message));
  process.exitCode = 1;
}
