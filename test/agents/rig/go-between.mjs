// Runs a program with one thing changed. `without-status` takes out its OSC 7501 status, as an older
// version would look. `absorb-enter` drops the first Enter after each paste, as on Windows.
// `absorb-escape` drops the first Esc, and leaves the file `escaped` to say so.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they frame the sequences
import { existsSync, writeFileSync } from "node:fs";
import { spawn } from "node-pty";
import { splitUnfinished } from "../../../dist/src/screen/sequences.js";

const [change, command, ...args] = process.argv.slice(2);
const pty = spawn(command, args, { cols: process.stdout.columns, rows: process.stdout.rows });

let pasted = false;
function absorbEnter(key) {
  const absorbed = pasted && key === "\r";
  pasted = key !== "\r";
  return absorbed ? "" : key;
}
process.stdin.setRawMode(true).on("data", (keys) => {
  if (change === "absorb-escape" && `${keys}` === "\x1b" && !existsSync("escaped"))
    return writeFileSync("escaped", "");
  pty.write(change === "absorb-enter" ? `${keys}`.replace(/\x1b\[201~|\r/g, absorbEnter) : keys);
});

let held = "";
pty.onData((data) => {
  const [whole, rest] = splitUnfinished(held + data);
  held = rest;
  const status = /\x1b\]7501;.*?(\x1b\\|\x07)/g;
  process.stdout.write(change === "without-status" ? whole.replace(status, "") : whole);
});
pty.onExit(({ exitCode }) => process.exit(exitCode));
