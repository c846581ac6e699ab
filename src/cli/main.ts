#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command } from "commander";
import { toFailure } from "../protocol/errors.js";
import { printable } from "../screen/sequences.js";
import { attach } from "./commands/attach.js";
import { bench } from "./commands/bench.js";
import { draw } from "./commands/draw.js";
import { serve } from "./commands/serve.js";
import { start } from "./commands/start.js";
import { status } from "./commands/status.js";
import { stop } from "./commands/stop.js";
import { switchAgent } from "./commands/switch.js";
import { watch } from "./commands/watch.js";

const { version, description } = createRequire(import.meta.url)("flickmux/package.json");
const program = new Command("flickmux").description(description).version(version);

for (const addCommand of [attach, serve, start, stop, status, switchAgent, watch, draw, bench]) {
  addCommand(program);
}

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  const failure = toFailure(error);
  if (process.argv.includes("--json")) console.log(JSON.stringify({ error: failure }));
  console.error(printable(failure.message));
  process.exitCode = 1;
}
