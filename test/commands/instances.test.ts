import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { Instance, isRunning, statusAgent } from "../support/instance.js";
import { atGate, outages } from "../support/outage.js";

const agents = [{ ...statusAgent("a"), name: "Alpha" }, statusAgent("b")];
const rowOf = async (client, workspace) =>
  (await client.request("state.get", { workspace })).agents.map(({ id, name }) => `${id} ${name}`);

async function promptsOf(client, agent) {
  const { sessions } = await client.request("history.list", {});
  const own = sessions.filter(({ agentId }) => agentId === agent);
  const read = await Promise.all(
    own.map(({ id }) => client.request("history.get", { session: id })),
  );
  return read.flatMap(({ turns }) => turns.map(({ prompt }) => prompt));
}

test("instances have their own processes and conversations, in their own project, through a crash and a power cut", async () => {
  const instance = new Instance({ agents });
  const other = instance.file("other");
  mkdirSync(other);
  let served = await instance.serve();
  const make = (order) => served.client.request("agent.new", { definition: "a", ...order });
  const [second, third] = await Promise.all([make({ prompt: "first 一" }), make({ name: "审查" })]);
  await make({ workspace: other, id: "there" });
  const inHome = { workspace: instance.home };
  const ask = (agent, prompt) => served.client.request("agent.ask", { ...inHome, agent, prompt });
  expect((await ask("审查", "by name")).reply).toBe("a: by name");
  expect(
    await served.client.request("turn.wait", { agent: second.id, turnId: second.turnId }),
  ).toMatchObject({ reply: "a: first 一" });
  await served.client.request("agent.rename", { agent: "b", name: "Beta" });
  const row = ["a Alpha", "a-2 Alpha 2", "a-3 审查", "b Beta"];
  expect(await rowOf(served.client, instance.home)).toEqual(row);
  expect((await served.client.request("state.get", inHome)).activeAgent).toBe("a");

  served = await outages["kill -9"](instance, served);
  const { agents: kept } = await served.client.request("state.get", inHome);
  expect(kept.map(({ pid }) => pid)).toEqual([null, second.pid, third.pid, null]);

  await instance.cutPower(served.service);
  served = await instance.serve();
  expect(await rowOf(served.client, instance.home)).toEqual(row);
  expect(await rowOf(served.client, other)).toEqual(["a Alpha", "there there", "b b"]);
  await ask("a-2", "the day after");
  expect(await promptsOf(served.client, "a-2")).toEqual(["first 一", "the day after"]);
  expect(await promptsOf(served.client, "a-3")).toEqual(["by name"]);
});

test("closing ends an instance for good and keeps its history, which a new one with its id does not inherit", async () => {
  const instance = new Instance({ agents });
  const served = await instance.serve();
  const { client, stateWhere } = served;
  const { id, pid } = await client.request("agent.new", { definition: "a" });
  await client.request("agent.switch", { agent: id });
  await client.request("draft.set", { agent: id, text: "a draft" });
  await client.request("turn.start", { agent: id, prompt: "dialog" });
  await stateWhere(({ attention }) => attention.length === 1);

  expect(await client.request("agent.close", { agent: id })).toMatchObject({ removed: true });
  expect(isRunning(pid)).toBe(false);
  await stateWhere(
    (state) => state.activeAgent === "a" && state.agents.length === 2 && !state.attention.length,
  );
  await expect(client.request("terminal.write", { agent: id, data: "x" })).rejects.toMatchObject({
    code: "unknown_agent",
  });

  const again = (await outages.restart(instance, served)).client;
  expect(await rowOf(again)).toEqual(["a Alpha", "b b"]);
  const [old] = (await again.request("history.list", {})).sessions.filter((one) => one.turns > 0);
  expect(await promptsOf(again, id)).toEqual(["dialog"]);
  await again.request("agent.new", { definition: "b", id });
  expect((await again.request("state.get", {})).drafts).toEqual({});
  const turn = await again.request("agent.ask", { agent: id, prompt: "who" });
  expect(turn.reply).toBe("b: who");
  const { turns } = await again.request("history.get", { session: old.id });
  expect(turns).toMatchObject([{ prompt: "dialog", status: "exited" }]);
});

test("what cannot be done is refused, and leaves no agent behind", async () => {
  const instance = new Instance({ agents });
  const { client } = await instance.serve();
  await client.request("agent.new", { definition: "a", id: "Mine" });
  for (const [method, payload, message] of [
    ["agent.new", { definition: "c" }, 'no agent "c"'],
    ["agent.new", { definition: "a", id: "b" }, '"b" already'],
    ["agent.new", { definition: "a", id: "mine" }, '"mine" already'],
    ["agent.new", { definition: "a", id: "../up" }, "payload.id"],
    ["agent.new", { definition: "a", name: "b" }, "has that name"],
    ["agent.new", { definition: "a", prompt: " " }, /empty/],
    ["agent.new", { definition: "a", fork: "Mine" }, "cannot fork"],
    ["agent.new", { definition: "a", worktree: true }, "needs a git repository"],
    ["agent.rename", { agent: "b", name: "Alpha" }, "has that name"],
    ["agent.rename", { agent: "b", name: "x\x1b[2J" }, "payload.name"],
    ["agent.merge", { agent: "Mine" }, "no worktree"],
  ]) {
    await expect(client.request(method, payload), JSON.stringify(payload)).rejects.toThrow(message);
  }
  expect(await rowOf(client)).toEqual(["a Alpha", "Mine Mine", "b b"]);
});

test("actions make, rename and close the agent in view, and one from agents.json only stops", async () => {
  const { client, stateWhere } = await new Instance({ agents }).serve();
  const act = async (action, more) =>
    (await client.request("action.run", { action, ...more })).message;
  await client.request("agent.switch", { agent: "b" });
  expect(await act("agent.new")).toBe("Started b 2");
  expect(await act("agent.rename", { name: "Tests" })).toBe("Renamed to Tests");
  await stateWhere(
    ({ agents, activeAgent }) => activeAgent === "b-2" && agents[2].name === "Tests",
  );
  expect(await act("agent.close")).toBe("Closed Tests.");
  expect(await act("agent.close")).toMatch(/^Stopped b\./);
  expect((await client.request("state.get", {})).agents).toMatchObject([
    { id: "a" },
    { id: "b", pid: null },
  ]);
  expect((await client.request("agent.ask", { agent: "b", prompt: "back" })).reply).toBe("b: back");
});

test("what was meant for an instance that is closed goes to no other under its id", async () => {
  const instance = new Instance({ agents });
  const { client } = await instance.serve();
  const make = (order) => client.request("agent.new", { definition: "a", ...order });
  await make();
  await client.request("agent.ask", { agent: "a-2", prompt: "earlier" });
  const [earlier] = (await client.request("history.list", { agent: "a-2" })).sessions;
  const hops = [{ agent: "b" }, { agent: "a-2" }];
  const { taskId } = await client.request("task.start", { hops, prompt: "gate" });
  const gate = await atGate(instance, client, "b");
  await client.request("agent.close", { agent: "a-2" });

  expect((await make()).id).toBe("a-3");
  await expect(make({ definition: "b", id: "a-2" })).rejects.toThrow("relay is still on its way");
  await gate.pass();
  expect(await client.request("task.wait", { task: taskId })).toMatchObject({ status: "failed" });
  await make({ definition: "b", id: "a-2" });
  await expect(client.request("session.resume", { session: earlier.id })).rejects.toThrow(
    "another kind of agent",
  );
});
