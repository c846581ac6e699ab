#!/usr/bin/env node
import { type Failure, toFailure } from "../protocol/errors.js";
import { printable } from "../screen/sequences.js";
import { setCommandApart } from "./command-words.js";
import { commands } from "./commands.js";
import { Program } from "./program.js";

let args = process.argv.length > 2 ? process.argv.slice(2) : ["attach"];
const wanted = args[0] === "help" ? args[1] : args[0];

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", () => process.exit());

function tellScripts(failure: Failure): void {
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  if (own.includes("--json")) console.log(JSON.stringify({ error: failure }));
}

try {
  const program = new Program(commands, (message) =>
    tellScripts({ code: "invalid_payload", message }),
  );
  await program.load(wanted);
  args = setCommandApart(program, args);
  await program.parseAsync(args, { from: "user" });
} catch (error) {
  const failure = toFailure(error);
  tellScripts(failure);
  // Someone who typed a command has sent no payload that they know of.
  const isPayload = failure.code === "invalid_payload";
  const inWords = isPayload ? failure.message.replace(/(^[\w.]+: )?payload\./g, "") : null;
  console.error(printable(inWords ?? failure.message));
  if (failure.code === "not_running") {
    const unclaimed = await (await import("./unclaimed-agents.js")).unclaimedAgents();
    if (unclaimed) console.error(unclaimed);
  }
  process.exitCode = 1;
}
