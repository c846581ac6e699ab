// A small program that speaks OSC 7501. Its prompt says how the turn goes.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";

const name = process.argv[2];
const status = (state, message = "") =>
  process.stdout.write(
    `\x1b]7501;state=${state}:msg=${Buffer.from(message).toString("base64")}\x1b\\`,
  );
const lines = createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();

status("idle");
for await (const prompt of lines) {
  status("working");
  if (process.env.PROMPT_LOG) appendFileSync(process.env.PROMPT_LOG, `${name} ${prompt}\n`);
  if (prompt === "exit") process.exit(3);
  if (prompt.startsWith("slow")) await delay(600);
  if (prompt === "dialog") {
    status("blocked", "May I?");
    const { value } = await lines.next();
    status("working");
    console.log(`answered ${value}`);
  }
  console.log(`${name}: ${prompt}`);
  status({ error: "error", "give up": "idle" }[prompt] ?? "done", "坏了");
}
