// The benchmark's agent. It speaks OSC 7501 or, given Claude Code's arguments, calls hooks as that does.
import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { limits } from "../../src/protocol/limits.js";
import { seeded } from "../recognition/random.js";
import { wordsOf } from "./words.js";

const text = wordsOf(seeded(2));
const print = (output: string): Promise<unknown> =>
  new Promise((resolve) => process.stdout.write(output, resolve));
const status = (state: string): Promise<unknown> => print(`\x1b]7501;state=${state}\x1b\\`);

async function hook(name: string, fields: object = {}): Promise<void> {
  const { FLICKMUX_HOOK_SOCKET: path = "", FLICKMUX_HOOK_TOKEN: token } = process.env;
  const payload = JSON.stringify({ hook_event_name: name, session_id: "one", ...fields });
  const socket = connect(path).resume();
  socket.write(`${JSON.stringify({ token, payload })}\n`);
  await once(socket, "close");
}

async function longestTurn(): Promise<void> {
  await hook("UserPromptSubmit", { prompt: text(200_000) });
  for (let step = 0; step < limits.steps; step++) {
    const call = { tool_name: "Bash", tool_input: { command: text(20) }, tool_use_id: `${step}` };
    await hook("PreToolUse", call);
    await hook("PostToolUse", call);
  }
  await hook("Stop", { last_assistant_message: text(200_000) });
}

/** 195 columns, with another colour for each word. */
const colouredLine = (): string =>
  `${text(39).replace(/\w+/g, (word) => `\x1b[38;5;${Number.parseInt(word, 36) % 256}m${word}`)}\x1b[m\n`;

const hasHooks = process.argv.includes("--settings");
await (hasHooks ? hook("SessionStart") : status("idle"));
for await (const line of createInterface({ input: process.stdin, terminal: false })) {
  if (hasHooks) {
    await longestTurn();
    await print("finished\n");
    continue;
  }
  await status("working");
  if (line === "megabyte") for (let row = 0; row < 13_000; row++) await print(`${text(15)}\n`);
  if (line === "colours") for (let row = 0; row < 10_100; row++) await print(colouredLine());
  if (line === "flood") {
    const block = Array.from({ length: 100 }, colouredLine).join("");
    for (let blocks = 0; blocks < 400; blocks++) await print(block);
  }
  await print("ok\n");
  await status("done");
}
