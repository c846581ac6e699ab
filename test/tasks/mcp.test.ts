// The tools that follow the agents, and the socket that an agent's MCP server is kept to.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../src/client/index.js";
import { methods } from "../../src/protocol/methods.js";
import { Feed } from "../support/feed.js";
import { scratchFolder } from "../support/instance.js";
import { connectMcp } from "../support/mcp-client.mjs";
import { startedWith } from "../support/started-with.js";
import { startTeam } from "../support/team.js";

async function openMcp(options) {
  const mcp = await connectMcp(options);
  onTestFinished(() => mcp.close());
  // As a client does, it reads the list only when it is told of a change.
  const lists = new Feed();
  mcp.setNotificationHandler(ToolListChangedNotificationSchema, async () =>
    lists.push(JSON.stringify(await mcp.listTools().catch(() => null))),
  );
  return {
    toolsWhere: (check) => lists.until(() => lists.items.length > 0 && check(lists.items.at(-1))),
    async call(name, input = {}) {
      const { content, isError } = await mcp.callTool({ name, arguments: input });
      return `${isError ? "error: " : ""}${content[0].text}`;
    },
  };
}

/** The environment that flickmux gave one of its agents. */
async function environmentOf(client, agent) {
  return startedWith(await client.request("agent.switch", { agent }));
}

test("tools follow the agents, also through a restart, and a client changes only those it made", async () => {
  const { instance, client } = await startTeam();
  const env = await environmentOf(client, "a");
  const [inside, outside, ...strangers] = await Promise.all([
    openMcp({ env }),
    openMcp({ env: instance.env, cwd: instance.home }),
    openMcp({ env: { ...env, FLICKMUX_CALLER: "of an earlier run" } }),
    openMcp({ env: { ...env, FLICKMUX_WORKSPACE: scratchFolder() } }),
  ]);
  for (const mcp of strangers) expect(await mcp.call("ask_b", { prompt: "hi" })).toBe("b: hi");

  for (const [mcp, other, id] of [
    [inside, outside, "b-2"],
    [outside, inside, "b-3"],
  ]) {
    expect(JSON.parse(await mcp.call("new_agent", { agent: "b" }))).toMatchObject({ id });
    expect(await mcp.call(`ask_${id}`, { prompt: "hi" })).toBe("b: hi");
    expect(await mcp.call("rename_agent", { agent: id, name: `审 ${id}` })).toContain("now called");
    await other.toolsWhere((tools) => tools.includes(`Give work to 审 ${id}`));
    expect(await other.call("close_agent", { agent: id })).toMatch(/^error: .*not started by you/);
    expect(await mcp.call("rename_agent", { agent: "c", name: "x" })).toMatch(/not started by you/);
    expect(await mcp.call("new_agent", { agent: "shell" })).toMatch(/^error: No agent that takes/);
    expect(await mcp.call("ask", { agent: "shell", prompt: "x" })).toMatch(/^error: .*delegable/);
  }

  const waiting = inside.call("ask", { agent: "b-2", prompt: "dialog" });
  await expect.poll(() => inside.call("list_agents")).toContain("blocked");
  await instance.cli(["restart"]);
  const next = (await instance.observe()).client;
  await next.request("agent.new", { definition: "c" });
  for (const mcp of [inside, outside]) await mcp.toolsWhere((tools) => tools.includes("ask_c-2"));
  await next.request("terminal.write", { agent: "b-2", data: "yes\r" });
  expect(await waiting).toContain("answered yes");

  expect(await inside.call("close_agent", { agent: "b-2" })).toMatch(/^Closed/);
  expect(await outside.call("close_agent", { agent: "b-3" })).toMatch(/^Closed/);
  await inside.toolsWhere((tools) => !tools.includes("ask_b-"));
  expect(await inside.call("ask_b-2", { prompt: "x" })).toMatch(/^error: .*not found/);
});

test("the delegation socket allows its ten methods, as one agent and in its workspace", async () => {
  const { instance, client, stateWhere } = await startTeam();
  const other = instance.file("other");
  mkdirSync(other);
  // As a cleaner of /tmp might.
  rmSync(client.connection.delegation.replace("ipc://", ""));
  rmSync(instance.file("service.delegation"));
  await expect.poll(() => existsSync(instance.file("service.delegation"))).toBe(true);
  const narrow = await connect({ home: instance.home, delegation: true });
  onTestFinished(() => narrow.close());
  const as = async (agent) => {
    const caller = (await environmentOf(client, agent)).FLICKMUX_CALLER;
    return (method, payload = {}) => narrow.request(method, { caller, ...payload });
  };
  const [a, shell] = [await as("a"), await as("shell")];

  const allowed = [];
  for (const method of Object.keys(methods)) {
    const { message } = await narrow.request(method, {}).catch((error) => error);
    if (!message.includes("not allowed on this socket")) allowed.push(method);
  }
  expect(allowed.sort().join(" ")).toBe(
    "agent.close agent.new agent.rename delegation.list delegation.watch task.cancel task.start task.wait tool.get tool.offer",
  );
  const order = { hops: [{ agent: "b" }], prompt: "hi" };
  await expect(narrow.request("task.start", order)).rejects.toThrow("is for agents");
  await expect(a("task.start", { ...order, workspace: other })).rejects.toThrow(
    "its own workspace",
  );

  // The user's work, and that of the same id elsewhere, is not its to read or cancel.
  const theirs = await client.request("task.start", {
    ...order,
    hops: [{ agent: "a" }],
    prompt: "dialog",
    workspace: instance.home,
  });
  const abroad = await client.request("task.start", { ...order, from: "a", workspace: other });
  for (const { id, taskId: task } of [theirs, abroad]) {
    await expect(a("task.wait", { task, card: id })).rejects.toThrow("no work with that id");
    await expect(a("task.cancel", { task })).rejects.toThrow("no work with that id");
    await expect(a("task.start", { ...order, cardId: id })).rejects.toThrow("no work with that id");
  }
  // What it hands out joins the task of its turn, so that turn must have begun.
  await stateWhere(({ agents }) => agents[0].state === "blocked");
  const card = await a("task.start", { ...order, from: "user" });
  const { cards } = await a("task.wait", { task: card.taskId, card: card.id });
  expect(cards).toMatchObject([{ taskId: theirs.taskId, from: "a", reply: "b: hi" }]);
  await expect(
    a("agent.close", { agent: (await a("agent.new", { definition: "b" })).id, force: true }),
  ).rejects.toThrow("Only the user");

  // On `control`, what is typed by hand in a shell counts as the user's. Here it does not.
  await client.request("agent.send", {
    workspace: instance.home,
    agent: "shell",
    text: "by hand",
    enter: true,
  });
  await expect(shell("agent.new", { definition: "shell" })).rejects.toThrow("delegable");
  await expect(shell("agent.close", { agent: "b-2" })).rejects.toThrow("not started by you");
  await expect(shell("task.start", { ...order, hops: [{ agent: "shell" }] })).rejects.toThrow(
    "delegable",
  );

  // A watcher leaves a closed workspace closed.
  const { version } = await client.request("delegation.list", { workspace: other });
  await client.request("workspace.close", { workspace: other, force: true });
  const watching = client.request("delegation.watch", { workspace: other, version });
  expect((await client.request("workspace.list", {})).workspaces).toHaveLength(1);
  await client.request("agent.rename", { workspace: other, agent: "b", name: "new" });
  expect(await watching).toEqual({ changed: true });
});
