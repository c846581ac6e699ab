import fc from "fast-check";
import { expect, test } from "vitest";
import { AgentsFile } from "../../src/config/agents.js";
import { GesturesFile } from "../../src/config/gestures.js";
import { parseJsonc } from "../../src/config/jsonc.js";
import { encode } from "../../src/protocol/codec.js";
import { limits } from "../../src/protocol/limits.js";
import { methods } from "../../src/protocol/methods.js";
import { parseMail } from "../../src/tasks/mail.js";
import { Instance, shellAgent, statusAgent } from "../support/instance.js";
import { rawSocket } from "../support/raw-socket.js";

const nested = (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const request = (method, payload) => encode({ type: "request", id: 7, method, payload });

test("a request past a limit is refused with that limit, and one at it is taken", async () => {
  const { client, stateWhere } = await new Instance({ agents: [statusAgent("a")] }).serve();
  const ask = (prompt) => client.request("agent.ask", { agent: "a", prompt });
  const stroke = (count) =>
    client.request("stroke.submit", { points: times(count, (n) => [n, 0, n]) });
  const deep = (depth) => client.request("state.get", { extra: JSON.parse(nested(depth - 2)) });

  await expect(ask("x".repeat(limits.frameBytes))).rejects.toThrow(`${limits.frameBytes}`);
  await expect(ask("x".repeat(limits.promptBytes + 1))).rejects.toThrow(`${limits.promptBytes}`);
  await expect(stroke(limits.strokePoints + 1)).rejects.toThrow(`${limits.strokePoints}`);
  await expect(deep(limits.nesting + 1)).rejects.toThrow(`${limits.nesting} deep`);
  expect(await stroke(limits.strokePoints)).toMatchObject({ name: "swipe-right" });
  expect(await deep(limits.nesting)).toMatchObject({ activeAgent: "a" });

  await ask("dialog");
  await stateWhere(({ agents }) => agents[0].state === "blocked");
  for (const asked of times(limits.queuedPrompts, () => ask("wait"))) asked.catch(() => {});
  await expect(ask("one more")).rejects.toThrow(`${limits.queuedPrompts} prompts`);
});

test("frames that are built to be huge or endless cost the service nothing", async () => {
  const { client } = await new Instance().serve();
  const { send, frames, events } = rawSocket(client.connection.control);
  for (const bytes of [
    Buffer.alloc(4_000_000, 0x91),
    Buffer.from("ddffffffff", "hex"),
    Buffer.from("dd01ffffff01", "hex"),
    Buffer.from("dfffffffff", "hex"),
    Buffer.from("dbffffffff", "hex"),
    // A list that holds itself, by msgpackr's references.
    Buffer.from("d6690000000191d67000000001", "hex"),
  ]) {
    await send(bytes);
    expect(await frames.next()).toMatchObject({ payload: { code: "bad_request" } });
  }
  const dropped = new Promise((resolve) => events.on("disconnect", resolve));
  await send(Buffer.alloc(limits.frameBytes + 1));
  await dropped;
  expect(await client.request("state.get", {})).toMatchObject({ activeAgent: "one" });
});

test("a file past a limit is refused with that limit", () => {
  const agents = (count) => JSON.stringify({ agents: times(count, (n) => shellAgent(`a${n}`)) });
  const gestures = (count) =>
    JSON.stringify({ gestures: Object.fromEntries(times(count, (n) => [`g${n}`, "right-down"])) });
  expect(parseJsonc("f", agents(limits.agents), AgentsFile).agents).toHaveLength(limits.agents);
  expect(() => parseJsonc("f", agents(limits.agents + 1), AgentsFile)).toThrow(`${limits.agents}`);
  expect(() => parseJsonc("f", gestures(limits.gestures + 1), GesturesFile)).toThrow(
    `${limits.gestures}`,
  );
  expect(() => parseJsonc("f", nested(1e6), GesturesFile)).toThrow(/f:1:65: .* 64 deep/);
  expect(() => parseMail(nested(1e6))).toThrow("64 deep");
});

/** Values that the schemas know, so that random input gets past their first check. */
const word = fc.constantFrom(
  ...[
    "one",
    "two",
    "agent.next",
    "run",
    "keys",
    "circle",
    "swipe-up",
    "right-down",
    "claude",
    "mailbox",
  ],
  ...["", "/", "..", "\0", "\ud800", "%", '"', "__proto__", "constructor", "diff", "file:x:9-1"],
);
const anyValue = (keys) =>
  fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(word, word, fc.string({ unit: "binary" }), fc.nat(100), fc.double(), fc.boolean()),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(fc.oneof(fc.constantFrom(...keys), word), tie("value"), { maxKeys: 3 }),
    ),
  })).value;

test("any request gets one answer, and none is a fault of the service", async () => {
  // They would end the test, wait for a turn, a subscriber or a machine, or run random text.
  const left =
    /^(service\.(stop|restart)|agent\.ask|subscription\.wait|remote\.listen|action\.run|display\.offer)$/;
  const names = Object.keys(methods).filter((name) => !left.test(name));
  const { client, service } = await new Instance().serve();
  const { send, frames } = rawSocket(client.connection.control);
  const call = fc.constantFrom(...names).chain((method) => {
    const keys = Object.keys(methods[method].request.shape).filter((key) => key !== "workspace");
    const fields = keys.map((key) => [key, fc.oneof(word, fc.nat(100), anyValue(["agent"]))]);
    return fc
      .record(Object.fromEntries(fields), { requiredKeys: [] })
      .map((payload) => request(method, payload));
  });
  const answers = new Set();
  await fc.assert(
    fc.asyncProperty(
      fc.oneof({ arbitrary: call, weight: 9 }, { arbitrary: fc.uint8Array(), weight: 1 }),
      async (frame) => {
        await send(frame);
        const { type, payload } = await frames.next(({ type }) => /response|error/.test(type));
        expect(payload).not.toMatchObject({ code: expect.stringMatching(/internal|storage/) });
        answers.add(type === "error" ? payload.code : type);
      },
    ),
    { seed: 1, numRuns: 1500 },
  );
  expect([...answers]).toEqual(
    expect.arrayContaining(["response", "unknown_agent", "bad_request"]),
  );
  // No request may have left a timer that keeps it alive.
  await client.request("task.wait", { task: "none", timeoutSeconds: 3600 }).catch(() => {});
  service.child.kill();
  expect(await service.exited).toBe(0);
});

test.each([
  [AgentsFile, ["agents", "id", "kind", "command", "args", "env", "mailbox", "routes", "window"]],
  [GesturesFile, ["gestures", "bindings", "action", "command", "keys", "trigger", "exclude"]],
])("any configuration is read, or refused with a line and column (%#)", (schema, keys) => {
  const file = fc.dictionary(fc.constantFrom(...keys), anyValue(keys), { maxKeys: 2 });
  const damage = fc.option(fc.tuple(fc.nat(60), fc.string({ maxLength: 2 })), { freq: 2 });
  fc.assert(
    fc.property(file, damage, (value, cut) => {
      const whole = JSON.stringify(value);
      const text = cut ? whole.slice(0, cut[0]) + cut[1] + whole.slice(cut[0] + 1) : whole;
      try {
        parseJsonc("f", text, schema);
      } catch (error) {
        expect(error).toMatchObject({
          code: "invalid_config",
          message: expect.stringMatching(/^f:\d+:\d+: ./),
        });
      }
    }),
    { seed: 1, numRuns: 5000 },
  );
});
