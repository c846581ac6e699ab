// Cancelling, waiting and deleting: a task says what happened, and nothing happens after its end.
import { existsSync, readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { cliPath, shellAgent } from "../support/instance.js";
import { connectMcp } from "../support/mcp-client.mjs";
import { bash } from "../support/programs.js";
import { shareTeam } from "../support/shared-service.js";
import { startTeam } from "../support/team.js";

const outcomes = ({ cards }) => cards.map(({ to, status, reply }) => [to, status, reply]);
const relay = ["relay", "--via", "a,b,a", "--instruct", "b=hold", "go"];

describe("a relay whose second hop waits at a dialog", () => {
  test.each(["tasks cancel", "Ctrl-C"])("says so, and %s ends it there", async (way) => {
    const { instance, client, prompts, events } = await shareTeam();
    const cli = instance.spawnCli([...relay, "--json"]);
    const waiting = "it is waiting for the user: May I?";
    await cli.stderr.next((line) => line === `2. a → b: running: ${waiting}`);
    const [{ taskId, message }] = (await instance.json(["tasks"])).tasks;
    expect(message).toBe(waiting);

    if (way === "Ctrl-C") cli.child.kill("SIGINT");
    else await instance.cli(["tasks", "cancel", taskId]);
    expect(await cli.exited).toBe(1);
    // The hop ends well all the same, as when an agent finishes just as it is interrupted.
    await events.next(({ payload }) => payload.reply?.includes("b: held"));
    await client.request("agent.ask", { agent: "a", prompt: "after" });
    const { task } = await client.request("task.get", { task: taskId });
    expect([task.status, outcomes(task)]).toEqual([
      "cancelled",
      [
        ["a", "done", "a: go"],
        ["b", "cancelled", null],
      ],
    ]);
    expect(prompts().filter((line) => line.startsWith("a "))).toEqual(["a go", "a after"]);
  });
});

test("an agent whose card was cancelled can hand out nothing more", async () => {
  const { client, prompts, events, stateWhere } = await shareTeam();
  const order = { hops: [{ agent: "a" }], prompt: "hold ask b more" };
  const { taskId } = await client.request("task.start", order);
  await stateWhere(({ agents }) => agents[0].state === "blocked");
  await client.request("task.cancel", { task: taskId });
  const { payload } = await events.next(({ payload }) => payload.reply?.includes("a: "));
  expect(payload.reply).toContain("was cancelled");
  expect(prompts()).toEqual(["a hold ask b more"]);
});

test("a relay that an agent runs gives it the reply, though its own card is still open", async () => {
  const relayed = `"${process.execPath}" "${cliPath}" relay --via a,b hi 2>/dev/null`;
  const say = (state) => `printf '\\033]7501;state=${state}\\007'`;
  const script = `${say("idle")}; read line; ${say("working")}; ${relayed}; ${say("done")}; exec cat`;
  const { instance } = await shareTeam({ more: [shellAgent("boss", script)] });
  const task = await instance.json(["relay", "--via", "boss", "go"]);
  expect(task).toMatchObject({ status: "done", reply: "b: a: hi", turns: 3 });
});

test("an MCP client's cancellation takes back what it asked, sent or not, and nothing else", async () => {
  const { instance, client, prompts, events, taskEnds } = await shareTeam();
  const mcp = await connectMcp({ env: instance.env, cwd: instance.home });
  onTestFinished(() => mcp.close());
  async function call(prompt, waitsFor) {
    const giveUp = new AbortController();
    const { signal } = giveUp;
    const result = mcp.callTool({ name: "ask_a", arguments: { prompt } }, undefined, { signal });
    result.catch(() => {});
    await events.next(
      ({ topic, payload }) =>
        topic === "card.changed" && payload.prompt === prompt && waitsFor.test(payload.message),
    );
    return { result, giveUp };
  }
  const sent = await call("hold", /May I/);
  const queued = await call("never", /May I/);
  const kept = await call("kept", /earlier/);
  for (const { giveUp } of [queued, sent]) {
    giveUp.abort();
    expect((await taskEnds()).status).toBe("cancelled");
  }
  expect((await kept.result).content[0].text).toContain("a: kept");
  expect(prompts()).toEqual(["a hold", "a kept"]);
  expect((await client.request("task.list", {})).tasks[0].status).toBe("done");
});

test("an MCP client that goes away leaves its work running", async () => {
  const { instance, client, stateWhere, taskEnds } = await shareTeam();
  const mcp = await connectMcp({ env: instance.env, cwd: instance.home });
  mcp.callTool({ name: "ask_a", arguments: { prompt: "dialog" } }).catch(() => {});
  await stateWhere(({ agents }) => agents[0].state === "blocked");
  await mcp.close();
  await client.request("terminal.write", { agent: "a", data: "yes\r" });
  expect((await taskEnds()).status).toBe("done");
});

test("a relay says when a hop's reply may not be whole", async () => {
  const { instance } = await shareTeam({ more: [bash] });
  const { code, stderr } = await instance.cli(["relay", "--via", "bash,a", "echo part; cat"]);
  expect(code).toBe(0);
  expect(stderr).toMatch(/\ndone: bash: it went quiet, but cat is running there$/);
});

test("an empty reply stops a relay, and is named as the cause", async () => {
  const mute = { ...shellAgent("mute", "exec cat >/dev/null"), silenceMs: 300 };
  const { instance } = await shareTeam({ more: [mute] });
  expect(await instance.json(["relay", "--via", "mute,a", "hello"])).toMatchObject({
    status: "failed",
    message: "not sent: mute gave an empty reply",
  });
});

describe("deleting", () => {
  const onDisk = (instance) =>
    ["history.db", "history.db-wal"]
      .map((name) => instance.file(name))
      .filter(existsSync)
      .map((file) => readFileSync(file, "utf8"))
      .join("");

  test("a session leaves its text in no card, index or file, even with a turn under way", async () => {
    const { instance, client, stateWhere } = await startTeam();
    await client.request("agent.ask", { agent: "b", prompt: "another's" });
    const done = await instance.json(["relay", "--via", "a", "秘密的话"]);
    const cli = instance.spawnCli(["relay", "--via", "a", "hold 正在说"]);
    const { agents } = await stateWhere(({ agents }) => agents[0].state === "blocked");
    expect(onDisk(instance)).toContain("秘密的话");

    expect((await instance.cli(["history", "delete", agents[0].sessionId])).code).toBe(0);
    await client.request("terminal.write", { agent: "a", data: "\x03" });
    await cli.stdout.next((line) => line.includes("a: 正在说"));
    expect(await cli.exited).toBe(0);

    // The index holds runs of three characters, less the start that they share with a neighbour.
    expect(onDisk(instance)).not.toMatch(/密的|的话|在说/);
    expect((await instance.json(["history", "a"])).turns).toEqual([]);
    expect((await instance.json(["tasks", "show", done.taskId])).cards).toMatchObject([
      { status: "done", title: "(deleted)", prompt: "", reply: null },
    ]);
    expect((await instance.json(["history", "search", "another"])).hits).toHaveLength(1);
  });

  test("a task removes its cards, once it has ended", async () => {
    const { instance, client, stateWhere } = await startTeam();
    const order = { hops: [{ agent: "a" }], prompt: "hold", title: "a title of its own" };
    const { taskId } = await client.request("task.start", order);
    await stateWhere(({ agents }) => agents[0].state === "blocked");
    expect((await instance.cli(["tasks", "delete", taskId])).stderr).toContain("Cancel it first");
    await client.request("task.cancel", { task: taskId });
    expect((await instance.cli(["tasks", "delete", taskId.slice(0, 8)])).code).toBe(0);
    expect((await client.request("task.list", {})).tasks).toEqual([]);
    expect(onDisk(instance)).not.toContain(order.title);
  });
});
