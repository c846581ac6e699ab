// The engine in this process, against a stand-in that does what no real agent does on demand.
import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { cancelMs, open } from "../../src/chat/acp/engine.js";
import { startMs } from "../../src/chat/acp/peer.js";
import { spentIn } from "../../src/chat/acp/spending.js";
import { parseAgentsFile } from "../../src/config/agents.js";
import { mcpOffer } from "../../src/platform/mcp-offer.js";
import { Feed } from "../support/feed.js";
import { Instance, isRunning, processesWith } from "../support/instance.js";

const standIn = (id, ...faults) => ({
  id,
  kind: "acp",
  command: process.execPath,
  args: [resolve("test/chat/acp-stand-in.mjs"), ...faults],
});

async function start({ entry = standIn("it"), resumeId = null, ...file }: any = {}) {
  const mark = randomUUID();
  const { error } = console;
  vi.stubEnv("FLICKMUX_CALLER", mark);
  onTestFinished(() => {
    console.error = error;
    vi.useRealTimers();
    vi.unstubAllEnvs();
    for (const pid of processesWith(`FLICKMUX_CALLER=${mark}`)) process.kill(Number(pid));
  });
  const text = JSON.stringify({ ...file, agents: [entry] });
  const [definition] = parseAgentsFile("agents.json", text, {}).agents;
  const [said, notes, steps, asked, spent, failures] = Array.from(
    { length: 6 },
    () => new Feed<any>(),
  );
  const settings = { definition, resumeId, rounds: [], mcp: mcpOffer };
  const engine = await open(settings, { note: notes.push, fail: failures.push });
  const play = (
    moves,
    { allow = async () => true, context = null, signal = new AbortController().signal }: any = {},
  ) =>
    engine.answer(
      { text: JSON.stringify(moves), context },
      {
        ...{
          signal,
          say: said.push,
          think() {},
          note: notes.push,
          step: steps.push,
          spent: spent.push,
        },
        ask(permission) {
          asked.push(permission);
          return allow();
        },
      },
    );
  const told = async (options?) => JSON.parse((await play([{ tell: true }], options)).text);
  return { engine, play, told, mark, said, notes, steps, asked, spent, failures };
}

const call = (toolCallId, more) => ({
  sessionUpdate: "tool_call",
  toolCallId,
  title: toolCallId,
  ...more,
});
const change = (toolCallId, more) => ({ sessionUpdate: "tool_call_update", toolCallId, ...more });

test("the reply is the last message, and each stop reason has its outcome", async () => {
  const { play, said, notes } = await start();
  const banner = { say: "Warning: old version", id: "1" };
  expect(await play([banner, { say: "It ", id: "2" }, { say: "works", id: "2" }])).toEqual({
    text: "It works",
  });
  expect(said.items.join("")).toBe("Warning: old version\n\nIt works");
  expect(await play(["I will look", call("a"), "Found", " it", call("b"), "\n"])).toEqual({
    text: "Found it",
  });
  const notice = { sessionUpdate: "notice", severity: "warning", title: "Low quota" };
  expect(await play(["A", notice, { sessionUpdate: "from_the_future" }, "B"])).toEqual({
    text: "AB",
  });
  expect(notes.items).toEqual(["Low quota"]);

  const stop = (stopReason) => play(["Half", { stopReason }]);
  expect(await stop("max_tokens")).toEqual({
    text: "Half",
    message: expect.stringContaining("cut off"),
  });
  await expect(stop("max_turn_requests")).rejects.toThrow(/before it had finished.*Half/);
  await expect(stop("refusal")).rejects.toThrow("it refused");
  await expect(stop("cancelled")).rejects.toThrow("cancelled the turn by itself");
  await expect(stop("tired")).rejects.toThrow("does not know: tired");
  await expect(play([{ error: "no credit" }])).rejects.toThrow("no credit");
  expect(await play(["Still here"])).toEqual({ text: "Still here" });
});

test("tool calls are steps, and so is each entry of a plan once it has begun", async () => {
  const { play, steps, notes } = await start();
  const plan = (...statuses) => ({
    sessionUpdate: "plan",
    entries: statuses.map((status, at) => ({ content: `part ${at}`, status, priority: "low" })),
  });
  const content = [{ type: "content", content: { type: "text", text: "No such file" } }];
  const failed = change("ls", { status: "failed", title: null, content });
  await play([
    plan("in_progress", "pending"),
    call("ls", { kind: "execute" }),
    failed,
    plan("completed", "pending"),
  ]);
  await play([plan("completed", "completed")]);
  expect(steps.items).toMatchObject([
    { title: "plan: part 0", status: "running" },
    { title: "execute: ls", status: "pending" },
    { title: "execute: ls", status: "failed", detail: "No such file" },
    { title: "plan: part 0", status: "done" },
    { title: "plan: part 1", status: "done" },
  ]);
  expect(notes.items).toEqual(["Plan:\n1. part 0\n2. part 1"]);
});

test("a request shows the command or the diff, and is never answered for good", async () => {
  const { play, asked, notes } = await start();
  const all = ["allow_always", "reject_always", "allow_once", "reject_once"];
  const answer = async (offer, yes) => {
    const moves = [
      call("a", { rawInput: { command: "rm x" } }),
      { ask: { toolCallId: "a" }, offer },
    ];
    return (await play(moves, { allow: async () => yes })).text;
  };
  expect(await answer(all, true)).toBe("allow_once");
  expect(asked.items[0].input.command).toBe("rm x");
  expect(await answer(all, false)).toBe("reject_once");
  expect(await answer(["allow_once", "reject_always"], false)).toBe("cancelled");
  expect(await answer(["allow_always", "reject_once"], true)).toBe("reject_once");
  expect(asked.items).toHaveLength(3);
  expect(notes.items).toEqual([expect.stringContaining("cannot be allowed just once")]);

  const content = [{ type: "diff", path: "/new", oldText: null, newText: "one\n" }];
  await play([
    { ask: { toolCallId: "b", content, rawInput: { content: "one\n", mode: 7 } }, offer: all },
  ]);
  expect(asked.items[3].input).toEqual({
    mode: 7,
    diff: "--- /dev/null\n+++ /new\n@@ -0,0 +1,1 @@\n+one",
  });

  const interrupt = new AbortController();
  const allow = async () => Boolean(interrupt.abort());
  const open = await play([{ ask: { toolCallId: "c" }, offer: all }], {
    allow,
    signal: interrupt.signal,
  });
  expect(open.text).toBe("cancelled");
});

test("one that ignores an interrupt is ended with its work, and goes on in the same session", async () => {
  const { engine, play, told, said, failures } = await start();
  const { sessionId } = engine;
  const interrupt = new AbortController();
  const turn = play([{ hang: true }], { signal: interrupt.signal });
  const work = await said.next();
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  interrupt.abort();
  vi.advanceTimersByTime(cancelMs).useRealTimers();
  await expect(turn).rejects.toThrow();
  expect(isRunning(work)).toBe(false);
  expect(await told()).toMatchObject({ began: "loaded", sessionId });
  expect(failures.items).toEqual([]);

  await expect(play([{ die: "Out of memory" }])).rejects.toThrow(
    /it exited with code 3.*agents restart it.*Out of memory$/s,
  );
  expect(await failures.next()).toContain("Out of memory");
});

test("a replay is not drawn, and a conversation that cannot be resumed is said to be new", async () => {
  const loaded = await start({ resumeId: "old" });
  expect(await loaded.play(["Hello"])).toEqual({ text: "Hello" });
  expect([loaded.engine.sessionId, loaded.said.items, loaded.notes.items]).toEqual([
    "old",
    ["Hello"],
    [],
  ]);

  for (const [options, why] of [
    [{ resumeId: "gone" }, "could not resume the last: Resource not found"],
    [{ resumeId: "old", entry: standIn("it", "forgets") }, "cannot resume one"],
  ] as const) {
    const { engine, play, notes } = await start(options);
    expect(engine.sessionId).not.toBe(options.resumeId);
    expect(notes.items).toEqual([expect.stringContaining(why)]);
    expect((await play(["One"])).message).toContain(why);
    expect(await play(["Two"])).toEqual({ text: "Two" });
  }
});

test("it is offered MCP servers and given context, and its cost is counted by the turn", async () => {
  const mcpServers = {
    mine: { command: "sh", env: { WHO: "$" + "{FLICKMUX_CALLER}" } },
    remote: { url: "http://127.0.0.1:1/mcp" },
    off: { command: "sh", disabled: true },
  };
  const { play, told, mark, notes, spent } = await start({ mcpServers });
  const { text, servers } = await told({ context: "A pin" });
  expect(text).toBe('A pin\n\n[{"tell":true}]');
  const holding = (name) => expect.arrayContaining([{ name, value: mark }]);
  expect(servers).toMatchObject([
    { name: "flickmux", env: holding("FLICKMUX_CALLER") },
    { name: "mine", command: expect.stringMatching(/^\/.*\/sh$/), env: holding("WHO") },
  ]);
  expect(notes.items).toEqual([expect.stringContaining("remote is left out")]);

  for (const amount of [0.25, 1])
    await play([
      { sessionUpdate: "usage_update", used: 1, size: 9, cost: { amount, currency: "USD" } },
    ]);
  expect(spent.items).toMatchObject([{ cost: 0.25, model: "stand-in" }, { cost: 0.75 }]);
});

test.each([
  ["apart", { inputTokens: 60, outputTokens: 7, totalTokens: 110 }],
  ["within the others", { inputTokens: 100, outputTokens: 10, totalTokens: 110 }],
])("cached and reasoning tokens that are counted %s count once", (_, usage) => {
  const parts = { cachedReadTokens: 30, cachedWriteTokens: 10, thoughtTokens: 3 };
  expect(spentIn({ ...usage, ...parts }, "m", 0)).toMatchObject({
    inputTokens: 100,
    outputTokens: 10,
  });
});

test("one that never answers is ended", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  const starting = start({ entry: standIn("it", "mute") });
  while (vi.getTimerCount() === 0) await new Promise(setImmediate);
  vi.advanceTimersByTime(startMs).useRealTimers();
  await expect(starting).rejects.toThrow(/did not answer `initialize` in 60 s.*"args"/);
  expect(processesWith(`FLICKMUX_CALLER=${process.env.FLICKMUX_CALLER}`)).toEqual([]);
});

test("`ask` and `doctor` say why an agent does not start", async () => {
  const instance = new Instance({
    agents: [
      { id: "missing", kind: "acp", command: "no-such-agent" },
      ...["dies", "newer", "logged-out"].map((fault) => standIn(fault, fault)),
    ],
  });
  const { client } = await instance.serve();
  const why = async (agent) => {
    const { status, message } = await client.request("agent.ask", { agent, prompt: "[]" });
    return `${status}: ${message}`;
  };
  expect(await why("missing")).toMatch(/^exited: .*no-such-agent is not on the PATH. Install it/);
  expect(await why("dies")).toMatch(
    /^exited: .*code 3. Check that its "args".*Unknown option --acp/s,
  );
  expect(await why("logged-out")).toMatch(/^exited: .*needs a login.*stand-in login/s);

  const { stdout } = await instance.cli(["doctor"]);
  expect(stdout).toContain("no-such-agent was not found");
  expect(stdout).toContain("Unknown option --acp");
  expect(stdout).toContain("speaks version 7 of ACP");
  expect(stdout).toContain("version 1.2.3, speaks ACP.");
});
