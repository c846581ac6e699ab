// The transport that Windows uses, on this system.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { curveKeyPair, Dealer, Subscriber } from "zeromq";
import { Client } from "../../src/client/index.js";
import { encode } from "../../src/protocol/codec.js";
import { asClient } from "../../src/transport/curve.js";
import { Instance, statusAgent } from "../support/instance.js";

async function serveOverTcp() {
  const agents = [statusAgent("one"), statusAgent("two")];
  const instance = new Instance({ agents, env: { FLICKMUX_TRANSPORT: "tcp" } });
  return { instance, ...(await instance.serve()) };
}

test("clients with the key get all three sockets, also once the input process restarts", async () => {
  const { instance, client, gestures, stateWhere } = await serveOverTcp();
  const port = expect.stringMatching(/^tcp:\/\/127\.0\.0\.1:\d+$/);
  expect(JSON.parse(readFileSync(instance.file("connection.json"), "utf8"))).toEqual({
    protocol: 1,
    version: expect.any(String),
    builtAt: expect.any(Number),
    pid: expect.any(Number),
    gestures: port,
    events: port,
    control: port,
    delegation: port,
    key: expect.stringMatching(/^.{40}$/),
  });

  // What admits an agent's MCP server admits it to nothing else.
  const forAgents = JSON.parse(readFileSync(instance.file("service.delegation"), "utf8"));
  const narrow = new Client(forAgents);
  onTestFinished(() => narrow.close());
  await narrow.opened;
  await expect(narrow.request("state.get", {})).rejects.toMatchObject({ code: "refused" });
  expect(await new Client({ ...client.connection, key: forAgents.key }).opened).toBe(false);

  const { pid } = (await client.request("state.get", {})).input;
  process.kill(pid, "SIGKILL");
  await stateWhere(({ input }) => input.pid && input.pid !== pid);
  await client.onGesture(gestures.push);
  await instance.cli(["draw", "swipe-right"]);
  await gestures.next(({ payload }) => payload.name === "swipe-right");
  await stateWhere(({ activeAgent }) => activeAgent === "two");

  const python = instance.spawn("/usr/bin/python3", [resolve("examples/ask.py"), "one", "hello"]);
  expect(await python.exited).toBe(0);
  expect(python.stdout.items).toContain("one: hello");
});

test.each([
  ["no key", undefined],
  ["another key", curveKeyPair().publicKey],
])("a client with %s is refused by every socket", async (_, key) => {
  const { client } = await serveOverTcp();
  for (const name of ["control", "events", "gestures"]) {
    const socket = new (name === "control" ? Dealer : Subscriber)({ linger: 0, ...asClient(key) });
    onTestFinished(() => socket.close());
    const outcome = new Promise((settle) => {
      for (const type of ["handshake", "disconnect"]) socket.events.on(type, () => settle(type));
    });
    socket.connect(client.connection[name]);
    if (socket instanceof Dealer) {
      await socket.send(encode({ type: "request", id: 1, method: "service.stop", payload: {} }));
    }
    expect([name, await outcome]).toEqual([name, "disconnect"]);
  }
  expect((await client.request("state.get", {})).activeAgent).toBe("one");
});
