import { mkdirSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { Instance, isRunning, statusAgent } from "../support/instance.js";
import { outages } from "../support/outage.js";

async function projects(...names) {
  const instance = new Instance({ agents: ["a", "b", "c"].map(statusAgent) });
  const folders = names.map((name) => instance.file(name));
  for (const folder of folders) mkdirSync(folder);
  const served = await instance.serve();
  const { client, stateWhere } = served;
  /** Resolves once the agent has joined the queue. */
  async function raise(workspace, agent, prompt) {
    await client.request("turn.start", { workspace, agent, prompt });
    await stateWhere(({ attention }) =>
      attention.some((one) => one.workspace === workspace && one.agentId === agent),
    );
  }
  return { instance, folders, served, client, stateWhere, raise };
}

const brief = (attention) =>
  attention.map((one) => `${basename(one.workspace)} ${one.agentId} ${one.reason} ${one.text}`);

test("one queue has the blocked first and the oldest first, keeps its order through a crash, and attention works through it", async () => {
  const { instance, folders, served, raise } = await projects("api", "web");
  const [api, web] = folders;
  const startedAt = Date.now();
  await raise(api, "b", "a reply");
  await raise(web, "c", "error");
  await raise(web, "b", "dialog");
  await raise(api, "c", "dialog");
  const all = await instance.json(["status", "--all"]);
  expect(brief(all.attention)).toEqual([
    "web b blocked May I?",
    "api c blocked May I?",
    "web c failed 坏了",
    "api b replied b: a reply",
  ]);
  for (const { since } of all.attention) expect(since).toBeGreaterThanOrEqual(startedAt);
  expect(all.workspaces.map(({ folder }) => folder)).toEqual([instance.home, api, web]);
  expect((await instance.cli(["status", "--all"])).stdout).toMatch(
    /^! +web +b +needs you +just now +May I\?$/m,
  );

  const { client, stateWhere } = await outages["kill -9"](instance, served);
  expect((await client.request("workspace.list", {})).attention).toEqual(all.attention);

  const attend = async (workspace) =>
    (await client.request("action.run", { action: "agent.attention", workspace })).message;
  expect(await attend(api)).toBe("→ c");
  await expect(attend(instance.home)).rejects.toThrow("No agent needs you");
  for (const [left, { workspace, agentId }] of all.attention.entries()) {
    await attend(null);
    expect(await client.request("state.get", {})).toMatchObject({
      workspace,
      activeAgent: agentId,
    });
    if (left < 2) await client.request("agent.send", { agent: agentId, text: "yes", enter: true });
    await stateWhere(({ attention }) => !brief(attention).includes(brief(all.attention)[left]));
  }
});

test("a status bar's line follows the queue, also through a restart, and a name is never markup", async () => {
  const name = "<b>&#(id) %{A:id:}";
  const { instance, folders, served, raise } = await projects(name);
  const bar = instance.spawnCli(["attention", "line", "--follow"]).stdout;
  const shows = (line) => expect.poll(() => bar.items.at(-1)).toBe(line);
  await shows("");
  await raise(folders[0], "b", "dialog");
  await shows(`! b needs you in ${name}`);
  await raise(folders[0], "c", "<i>done");
  await shows(`! b needs you in ${name} +1`);

  const line = async (format) =>
    (await instance.cli(["attention", "line", "--format", format])).stdout;
  const waybar = JSON.parse(await line("waybar"));
  expect(waybar.class).toBe("blocked");
  expect(waybar.text).toBe("! b needs you in &lt;b>&amp;#(id) %{A:id:} +1");
  expect(waybar.tooltip).toContain("c: &lt;i>done");
  expect(await line("polybar")).not.toContain("%{");
  const tmux = [
    "-S",
    instance.file("tmux"),
    "start-server",
    ";",
    "display",
    "-p",
    await line("tmux"),
  ];
  const shown = instance.spawn(
    "tmux",
    tmux.map((word) => word.replaceAll("%", "%%")),
  );
  await shown.exited;
  expect(shown.stdout.items).toEqual([`! b needs you in ${name} +1`]);

  const { client } = await outages["kill -9"](instance, served, () => shows(""));
  await shows(`! b needs you in ${name} +1`);
  await client.request("agent.restart", { workspace: folders[0], agent: "b" });
  await shows(`• c replied in ${name}`);
});

test("workspaces are opened, stepped through and closed, and one that is closed comes back whole", async () => {
  const { instance, folders, served, client, raise } = await projects("api", "web", "idle");
  const [api, web, idle] = folders;
  const listed = async () =>
    (await instance.json(["workspaces"])).workspaces.map((one) => one.folder);
  expect((await instance.cli(["workspaces", "open", "~/api"])).stdout).toBe(`Opened ${api}.`);
  expect((await instance.cli(["workspaces", "open", "nowhere"])).code).toBe(1);
  await instance.cli(["workspaces", "open"], { cwd: web });
  expect(await listed()).toEqual([instance.home, api, web]);

  const { pid } = await client.request("agent.new", { workspace: api, definition: "a" });
  const act = async (action) => (await client.request("action.run", { action })).message;
  expect([await act("workspace.next"), await act("workspace.previous")]).toEqual([
    "→ web",
    "→ api",
  ]);

  await raise(api, "a-2", "dialog");
  expect((await instance.cli(["workspaces", "close", "api"])).stderr).toMatch(/a-2.*--force/);
  expect(isRunning(pid)).toBe(true);
  expect((await instance.cli(["workspaces", "close", "api", "--force"])).code).toBe(0);
  expect(isRunning(pid)).toBe(false);
  expect((await client.request("workspace.list", {})).attention).toEqual([]);

  expect((await instance.cli(["workspaces", "close", api])).stderr).toBe(`${api} is not open.`);

  await instance.cli(["workspaces", "open", idle]);
  await client.request("agent.switch", { workspace: web, agent: "a" });
  await client.request("workspace.close", { workspace: instance.home });
  const again = (await outages.restart(instance, served)).client;
  expect(await listed()).toEqual([web, idle]);
  const back = await again.request("agent.ask", { workspace: api, agent: "a-2", prompt: "back" });
  expect(back.reply).toBe("a: back");
});
