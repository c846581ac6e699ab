#!/usr/bin/env node
import { type Failure, toFailure } from "../protocol/errors.js";
import { printable } from "../screen/sequences.js";
import { setCommandApart } from "./command-words.js";
import { commands } from "./commands.js";
import { Program } from "./program.js";
import { chooseWorkspace, takeLater, takeLeading } from "./workspace-option.js";

const leading = takeLeading(process.argv.slice(2));
let args = leading.rest.length > 0 ? leading.rest : ["attach"];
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
  const { folder = leading.folder, rest } = takeLater(program, args);
  const command = program.commands.find((one) => one.name() === rest[0]);
  if (folder !== undefined) chooseWorkspace(folder, command);
  args = setCommandApart(program, rest);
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
