import { Writable } from "node:stream";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { limits } from "../../src/protocol/limits.js";
import { whyEnded } from "../../src/remotes/link/diagnosis.js";
import { ownName } from "../../src/remotes/link/dial.js";
import { beatMs, Wire } from "../../src/remotes/link/wire.js";
import { Machine } from "../../src/remotes/machine.js";
import { Mirror } from "../../src/remotes/mirror.js";

function wired() {
  const [written, messages, broken] = [[], [], []];
  const output = new Writable({ write: (bytes, _, done) => done(void written.push(bytes)) });
  const wire = new Wire(output, {
    onMessage: (message) => messages.push(message),
    onBroken: (reason) => broken.push(reason),
  });
  onTestFinished(() => wire.close());
  return { wire, written, messages, broken };
}

function fakeClock() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
}

test("messages arrive whole and in order, however their bytes are cut up", () => {
  const texts = fc.array(fc.string({ unit: "grapheme" }));
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 40 }), (sent, size) => {
      const { wire, written, messages } = wired();
      for (const text of sent) wire.send({ text });
      const bytes = Buffer.concat(written.flatMap((frame) => [frame, Buffer.alloc(4)]));
      for (let at = 0; at < bytes.length; at += size) wire.receive(bytes.subarray(at, at + size));
      expect(messages.map(({ text }) => text)).toEqual(sent);
    }),
  );
});

test("any bytes at all give a message or break the wire, and never throw", () => {
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 1, maxLength: 200 }), (body) => {
      const { wire, messages, broken } = wired();
      wire.receive(Buffer.of(0, 0, 0, body.length, ...body));
      expect(messages.length + broken.length).toBe(1);
    }),
    { numRuns: 1000 },
  );
});

test("a message past the limit is refused by its length alone, and is not sent", () => {
  const { wire, written, broken } = wired();
  expect(() => wire.send({ bytes: Buffer.alloc(limits.linkFrameBytes) })).toThrow("the limit");
  expect([written, broken]).toEqual([[], []]);
  wire.receive(Buffer.of(4, 0, 0, 1));
  expect(broken).toEqual([expect.stringContaining(`${limits.linkFrameBytes + 1} bytes`)]);
});

test("three silent beats break it, and what comes late reaches no one", () => {
  fakeClock();
  const { wire, written, messages, broken } = wired();
  wire.send({ late: true });
  vi.advanceTimersByTime(3 * beatMs);
  wire.receive(Buffer.alloc(4));
  // A night's sleep of this side's own.
  vi.setSystemTime(Date.now() + 8 * 3_600_000);
  vi.advanceTimersByTime(3 * beatMs);
  expect([written.length, broken]).toEqual([7, []]);
  vi.advanceTimersByTime(beatMs);
  wire.receive(written[0]);
  expect([messages, broken]).toEqual([[], ["It has stopped answering."]]);
});

test.each([
  ["Anns-MacBook.local", "Anns-MacBook"],
  ["3rd floor", "rd-floor"],
  ["电脑", "near"],
  ["x".repeat(60), "x".repeat(32)],
])("the host %s is called %s", (host, name) => expect(ownName(host)).toBe(name));

// These would take a packet to somewhere else than loopback.
test.each([
  ["ssh: Could not resolve hostname bx: Name or service not known", "Its name was not found"],
  ["ssh: connect to host box port 22: No route to host", "There is no way to it"],
  ["ssh: connect to host box port 22: Connection timed out", "There is no way to it"],
  ["\x1b]52;c;eA==\x07odd\r\n", "ssh could not connect"],
])("when ssh says %j: %s", (printed, words) => {
  const target = { name: "box", settings: { destination: "box", sshArgs: [] } };
  const { message, needsUser } = whyEnded(target, { code: 255 }, printed);
  expect(message).toContain(words);
  expect(message).toMatch(/ssh said: (ssh: .*|odd)$/);
  expect(needsUser).toBe(false);
});

test("a link that ends as soon as it is made is tried less and less often", async () => {
  fakeClock();
  vi.spyOn(console, "error").mockImplementation(() => {});
  let lifeMs = 10;
  const dial = vi.fn(async () => ({
    version: "1",
    closed: new Promise((resolve) => setTimeout(resolve, lifeMs, "It has ended.")),
    channel: () => ({}),
  }));
  const machine = new Machine("box", {}, { dial, environment: () => ({}), catchUp() {} });
  machine.join();
  await vi.advanceTimersByTimeAsync(120_000);
  expect(dial.mock.calls.length).toBeLessThan(12);

  // After one that has lasted, the next follows at once.
  lifeMs = 60_000;
  while (!machine.link) await vi.advanceTimersToNextTimerAsync();
  await vi.advanceTimersByTimeAsync(lifeMs + 500);
  expect(machine.status.state).toBe("connected");
});

test.each(["workspace.list", "state.get"])(
  "a workspace that closes while %s is answered stays closed",
  async (overtaken) => {
    const mirror = new Mirror("box", vi.fn(), vi.fn());
    const answers = {
      "workspace.list": { workspaces: [{ folder: "/app" }] },
      "state.get": { workspace: "box:/app", seq: 1 },
    };
    const ask = vi.fn(async (method) => {
      await null;
      if (method === overtaken)
        mirror.receive({ topic: "workspaces.changed", seq: 2, payload: { folders: [] } }, ask);
      return answers[method];
    });
    await mirror.catchUp(ask);
    expect(mirror.outlines).toEqual([]);
    // Asking for its state would open it there.
    expect(ask.mock.lastCall[0]).toBe(overtaken);
  },
);
