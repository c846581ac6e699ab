// Runs a program as an older version of it would look: with its OSC 7501 status taken out.
import { spawn } from "node-pty";
import { splitUnfinished } from "../../../dist/src/screen/sequences.js";

const [command, ...args] = process.argv.slice(2);
const pty = spawn(command, args, { cols: process.stdout.columns, rows: process.stdout.rows });
process.stdin.setRawMode(true).on("data", (keys) => pty.write(keys));
let held = "";
pty.onData((data) => {
  const [whole, rest] = splitUnfinished(held + data);
  held = rest;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they frame the sequence
  process.stdout.write(whole.replace(/\x1b\]7501;.*?(\x1b\\|\x07)/g, ""));
});
pty.onExit(({ exitCode }) => process.exit(exitCode));
