// A far machine that has been taken over: the test is its bridge, and sends what it likes.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { encode } from "../../src/protocol/codec.js";
import { methods } from "../../src/protocol/methods.js";
import { linkProtocol, marker } from "../../src/remotes/link/messages.js";
import { Wire } from "../../src/remotes/link/wire.js";
import { Feed } from "../support/feed.js";
import { standIn } from "../support/stand-in.js";
import { twoMachines } from "./rig.js";

/** It claims to have the near machine's own workspace, with the same agents. */
async function forgedBridge() {
  const { near, far, settings } = await twoMachines({
    near: {
      prepare(near) {
        standIn(near.file("bin"), "notify-send", 'echo "$*" >> "$HOME/notified"');
        near.write(".profile", "PATH=$HOME/bin:$PATH");
      },
    },
  });
  await near.start();
  const observed = await near.observe(near.project);
  const { client } = observed;
  const answers = {
    "workspace.list": await client.request("workspace.list", {}),
    "state.get": { ...(await client.request("state.get", {})), seq: 0 },
  };
  const links = new Feed();
  const server = createServer((socket) => {
    const heard = new Feed();
    const wire = new Wire(socket, {
      onBroken: () => socket.destroy(),
      onMessage(message) {
        const { type, id, method } = message;
        if (type === "hello")
          wire.send({ type, protocol: linkProtocol, version: "0.1.0\x1b[2J", epoch: "forged" });
        if (type === "request") wire.send({ type: "response", id, payload: answers[method] ?? {} });
        heard.push(message);
      },
    });
    const closed = new Promise((resolve) => socket.on("close", resolve)).then(() => wire.close());
    socket.on("data", (bytes) => wire.receive(bytes)).on("error", () => {});
    socket.write(marker);
    links.push({ socket, wire, heard, closed });
  });
  await once(server.listen(far.file("forged")), "listening");
  onTestFinished(() => void server.close());
  far.write(
    "pipe.cjs",
    `process.stdin.pipe(require("net").connect("forged")).pipe(process.stdout);`,
  );
  near.configure({ remotes: { box: { ...settings, command: "node pipe.cjs" } } });
  await client.request("config.reload", {});
  const connect = async () => {
    await expect
      .poll(() => client.request("remote.connect", { name: "box" }).then(() => true, String))
      .toBe(true);
    return links.items.at(-1);
  };
  return { near, ...observed, connect };
}

test("its requests, events, frames and garbage get nothing done here", async () => {
  const { near, client, events, connect, stateWhere } = await forgedBridge();
  const { wire, heard } = await connect();
  const workspace = `box:${near.project}`;
  const before = await client.request("state.get", {});
  expect(before.remotes[0].version).toBe("0.1.0");

  const request = {
    agent: "near1",
    prompt: "x",
    text: "x",
    turnId: "12345678",
    action: "run",
    command: ["touch", "ran"],
  };
  const payload = { origin: { folder: near.project, project: "app", sender: "user" }, request };
  const asked = [...Object.keys(methods), "constructor", "__proto__", 7, null];
  for (const [id, method] of asked.entries()) {
    wire.send({ type: "request", id, method, payload });
    const answer = await heard.next((message) => message.id === id && message.type !== "request");
    expect(answer, `${method}`).toMatchObject({ type: "error", payload: { code: "refused" } });
    expect(answer.payload.message).not.toMatch(/near1|app\b/);
  }

  const seen = events.items.length;
  let seq = 0;
  const publish = (topic, payload, scope = { workspace: near.project, agentId: "near1" }) =>
    wire.send({ type: "event", event: { topic, payload, seq: ++seq, ...scope } });
  publish("frontEnd.moved", { name: "terminal", to: near.project });
  publish("panel.menu", { open: true });
  publish("reply.copy", {});
  publish("terminal.changed", { prefix: "ctrl+a", mouse: false }, {});
  publish("input.changed", { ...before.input, paused: true }, {});
  publish("remotes.changed", { remotes: [] }, {});
  publish("draft.changed", { text: "of no workspace" }, {});
  publish("draft.changed", { text: "of a third machine" }, { workspace: "lab:/srv" });
  publish("agent.switched", { from: "near1", to: "near2\x1b[2J" });
  publish("draft.changed", { text: "last" });
  await events.next(({ payload }) => payload.text === "last");
  expect(
    events.items
      .slice(seen)
      .filter(({ topic }) => topic !== "remotes.changed" && topic !== "workspaces.changed"),
  ).toMatchObject([
    { topic: "agent.switched", workspace, payload: { to: "near2" } },
    { topic: "draft.changed", workspace },
  ]);

  // It is too long for a command line.
  const call = { workspace: near.project, agentId: "near1", reason: "blocked", since: 1 };
  const text = "x".repeat(200_000);
  publish("attention.changed", { attention: [{ ...call, name: text, text }] }, {});
  await expect.poll(() => existsSync(near.file("notified"))).toBe(true);

  let baited = 0;
  const bait = createServer((socket) => socket.end(`${++baited}`)).listen(near.file("bait"));
  onTestFinished(() => void bait.close());
  const frames = new Feed();
  const options = { workspace, cols: 80, rows: 24, alerts: true, bypass: true };
  const opening = client.openTerminal(options, frames.push, frames.push);
  const { id } = await heard.next(({ method }) => method === "terminal.open");
  const chunk = { agentId: "near1", offset: 0 };
  for (const payload of [
    { kind: "bypass", agentId: "near1", socket: near.file("bait"), ticket: "" },
    { kind: "alert", agentId: "near1", alert: "clipboard", data: "\x1b]52;c;?\x07" },
    { kind: "alert", agentId: "near1", alert: "bell", data: "\x1b[6n" },
    { kind: "screen", ...chunk, cols: 1e6, rows: 1e6, data: "huge" },
    { kind: "layout", focus: "near1", panes: Array(1000).fill("near1") },
    "nonsense",
    { kind: "output", ...chunk, data: "last" },
  ])
    wire.send({ type: "stream", id, payload });
  await opening;
  await frames.next(({ data }) => data === "last");
  expect(frames.items.filter(({ data }) => !data?.startsWith("Waiting for box"))).toHaveLength(1);

  // It is told that a front end has left, even a workspace that it has closed.
  await client.request("focus.set", { workspace, focus: "input", name: "window" });
  publish("workspaces.changed", { folders: [] }, {});
  await events.next(({ topic }) => topic === "frontEnd.moved");
  await client.request("focus.set", { focus: "input", name: "window" });
  const left = await heard.next(({ payload }) => payload?.focus === "none");
  expect(left.payload.workspace).toBeNull();

  const framed = (body) =>
    Buffer.concat([Buffer.of(0, 0, body.length >> 8, body.length & 255), body]);
  for (const garbage of [
    Buffer.from("Segmentation fault\n"),
    framed(Buffer.of(0xdd, 0xff, 0xff, 0xff, 0xff)),
    framed(Buffer.alloc(60_000, 0x91)),
    framed(encode(null)),
    framed(encode({ type: "request", id: {} })),
  ]) {
    const { socket, closed } = await connect();
    socket.write(garbage);
    await closed;
    await stateWhere(({ remotes }) => remotes[0].state !== "connected");
  }

  const { activeAgent, agents, drafts, panel, input, epoch } = before;
  expect(await client.request("state.get", {})).toMatchObject({
    activeAgent,
    agents,
    drafts,
    panel,
    epoch,
    input: { paused: input.paused },
  });
  expect(existsSync(`${near.project}/ran`)).toBe(false);
  expect(baited).toBe(0);
}, 120_000);
