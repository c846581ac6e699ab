// An ACP agent with the faults that its arguments name. Each prompt's last line is a JSON list of moves.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk/unstable";

const has = (fault) => process.argv.includes(fault);
const never = () => new Promise(() => {});
const chunk = (text, messageId) => ({
  sessionUpdate: "agent_message_chunk",
  content: { type: "text", text },
  messageId,
});
let servers;
let began = "new";
let onCancel = () => {};

function die(words) {
  console.error(words);
  process.exit(3);
}

async function play({ params: { sessionId, prompt }, client }) {
  const update = (update) => client.notify("session/update", { sessionId, update });
  const cancelled = new Promise((resolve) => {
    onCancel = resolve;
  });
  const [{ text }] = prompt;
  for (const move of JSON.parse(text.split("\n").at(-1))) {
    if (typeof move === "string") await update(chunk(move));
    if (move.say) await update(chunk(move.say, move.id));
    if (move.sessionUpdate) await update(move);
    if (move.tell) await update(chunk(JSON.stringify({ text, servers, began, sessionId })));
    if (move.ask) {
      const options = move.offer.map((kind) => ({ kind, optionId: kind, name: kind }));
      const request = { sessionId, toolCall: move.ask, options };
      const { outcome } = await client.request("session/request_permission", request);
      await update(chunk(outcome.optionId ?? outcome.outcome));
    }
    if (move.hang) await update(chunk(`${spawn("sleep", ["600"]).pid}`)).then(never);
    if (move.untilCancelled) return cancelled.then(() => ({ stopReason: "cancelled" }));
    if (move.die) die(move.die);
    if (move.error) throw acp.RequestError.internalError({ details: move.error });
    if (move.stopReason) return move;
  }
  return { stopReason: "end_turn" };
}

if (has("dies")) die("Unknown option --acp");
console.log("A banner that is not JSON");
acp
  .agent()
  .onRequest("initialize", async () => {
    if (has("mute")) await never();
    return {
      protocolVersion: has("newer") ? 7 : 1,
      agentInfo: { name: "stand-in", version: "1.2.3" },
      agentCapabilities: { loadSession: !has("forgets") },
      authMethods: [{ id: "login", name: "Log in", description: "Run `stand-in login`" }],
    };
  })
  .onRequest("session/new", ({ params }) => {
    if (has("logged-out")) throw acp.RequestError.authRequired();
    servers = params.mcpServers;
    return { sessionId: randomUUID() };
  })
  .onRequest("session/load", async ({ params: { sessionId }, client }) => {
    if (sessionId === "gone") throw acp.RequestError.resourceNotFound(sessionId);
    began = "loaded";
    await client.notify("session/update", { sessionId, update: chunk("A replay") });
  })
  .onRequest("session/prompt", play)
  .onNotification("session/cancel", () => onCancel())
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
