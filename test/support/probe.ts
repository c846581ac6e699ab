import { once } from "node:events";
import { createServer } from "node:net";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { Feed } from "./feed.js";
import { scratchFolder } from "./instance.js";

/** A program that says what the test has it say, and tells what it receives. `agent` starts it. */
export async function openProbe(id = "probe") {
  const path = join(scratchFolder(), "probe");
  const chunks = new Feed<string>();
  let received = "";
  const server = createServer().listen(path);
  const connected = once(server, "connection").then(([socket]) => {
    socket.setEncoding("latin1").on("error", () => {});
    return socket.on("data", (data) => {
      received += data;
      chunks.push(data);
    });
  });
  onTestFinished(() => void server.close());
  await once(server, "listening");

  const agent = { id, command: process.execPath, args: [resolve("test/support/probe.mjs"), path] };
  return {
    agent,
    argv: [agent.command, ...agent.args],
    started: connected,
    say: async (output) => void (await connected).write(output),
    /** What it has received before `end`, one byte a character. That is then forgotten. */
    async receivedBefore(end) {
      await chunks.until(
        () => received.includes(end),
        () => JSON.stringify(received),
      );
      const at = received.indexOf(end);
      const before = received.slice(0, at);
      received = received.slice(at + end.length);
      return before;
    },
  };
}
