// A small program that speaks OSC 7501. Its prompt says how the turn goes.
import { once } from "node:events";
import { appendFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";

const name = process.argv[2];
const status = (state, message = "") =>
  process.stdout.write(
    `\x1b]7501;state=${state}:msg=${Buffer.from(message).toString("base64")}\x1b\\`,
  );
const lines = createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();

let mcp;
async function callTool(tool, input) {
  mcp ??= await (await import("./mcp-client.mjs")).connectMcp({ env: process.env });
  return (await mcp.callTool({ name: tool, arguments: input })).content[0].text;
}

/** `ask X REST` waits for X, `volley X` asks X to volley back, and `spread X N` hands out N parts. */
async function replyTo(prompt) {
  const [verb, other, ...rest] = prompt.split(" ");
  if (verb === "ask") return callTool(`ask_${other}`, { prompt: rest.join(" ") });
  if (verb === "volley") return callTool(`ask_${other}`, { prompt: `volley ${name}`, wait: false });
  if (verb !== "spread") return prompt;
  const parts = Array.from({ length: Number(rest[0]) }, (_, part) => `part ${part}`);
  const replies = [];
  for (const part of parts) replies.push(await callTool(`ask_${other}`, { prompt: part }));
  return replies.join("|");
}

status("idle");
for await (const prompt of lines) {
  status("working");
  if (process.env.PROMPT_LOG) appendFileSync(process.env.PROMPT_LOG, `${name} ${prompt}\n`);
  if (prompt === "exit") process.exit(3);
  if (prompt.startsWith("slow")) await delay(600);
  if (prompt.startsWith("hold")) {
    // It asks until it is interrupted, and then does the rest of its prompt regardless.
    const interrupted = once(process, "SIGINT");
    status("blocked", "May I?");
    await interrupted;
    status("working");
    console.log(`\n${name}: ${await replyTo(prompt.slice(5) || "held")}`);
    status("done");
    continue;
  }
  if (prompt.startsWith("gate")) {
    // It goes on at a SIGUSR2, and leaves a file when it is done.
    const opened = once(process, "SIGUSR2");
    console.log("at the gate");
    await opened;
    setImmediate(() => writeFileSync(`${name}.passed`, ""));
  }
  if (prompt === "gate flood") console.log("0123456789\n".repeat(400_000));
  if (prompt.endsWith("dialog")) {
    status("blocked", "May I?");
    const { value } = await lines.next();
    status("working");
    console.log(`answered ${value}`);
  }
  console.log(`${name}: ${await replyTo(prompt)}`);
  status({ error: "error", "give up": "idle" }[prompt] ?? "done", "坏了");
}
