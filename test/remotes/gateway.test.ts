// What a client of this machine's service gets of another machine.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reconnect } from "../../src/client/index.js";
import { Feed } from "../support/feed.js";
import { shellAgent, statusAgent } from "../support/instance.js";
import { checkout } from "../support/repository.js";
import { joined } from "./rig.js";
import { serveOverSsh } from "./sshd.js";

const logging = {
  agents: ["far1", "far2"].map(statusAgent),
  prepare: (far) => Object.assign(far.env, { PROMPT_LOG: far.file("prompts") }),
};
const promptsOf = (far) => readFileSync(far.file("prompts"), "utf8").trimEnd().split("\n");

/** Waits until an agent there has stopped at a `gate` prompt, and returns the way to let it end that turn. */
async function atGate(far, agent) {
  const { client } = await far.observe(far.project);
  const screen = async () => (await client.request("terminal.read", { agent })).data;
  await expect.poll(screen).toMatch(/at the gate$/);
  const { pid } = (await client.request("state.get", {})).agents.find(({ id }) => id === agent);
  return { client, pass: () => process.kill(pid, "SIGUSR2") };
}

test("turns go on while the link is down, and each reply arrives once after it returns", async () => {
  const rig = await joined({ far: logging });
  const { near, far, client, workspace } = rig;
  const there = await near.observe(workspace);
  const running = near.cli(["ask", "far2@box", "gate 你好"]);
  const gate = await atGate(far, "far2");
  const queue = async () => (await gate.client.request("turn.queue", { agent: "far2" })).turns;
  const queued = client.request("agent.ask", { agent: "far2@box", prompt: "behind it" });
  await expect.poll(queue).toHaveLength(1);
  const leaver = await near.observe(near.project);
  leaver.client.request("agent.ask", { agent: "far2@box", prompt: "unwanted" }).catch(() => {});
  await expect.poll(queue).toHaveLength(2);
  leaver.client.close();
  await expect.poll(queue).toHaveLength(1);

  await rig.cut();
  gate.pass();
  await gate.client.request("agent.switch", { agent: "far2" });
  await gate.client.request("draft.set", { agent: "far1", text: "written there" });
  await expect.poll(() => promptsOf(far)).toHaveLength(2);

  // Nothing here waits for it, and nothing new is taken for it.
  await rig.untilBox("unreachable");
  expect(await client.request("workspace.list", {})).toMatchObject({
    workspaces: [{ folder: near.project }, { folder: workspace, activeAgent: "far1" }],
    remotes: [{ name: "box", state: "unreachable", problem: expect.any(String) }],
  });
  await expect(
    client.request("agent.ask", { agent: "far1@box", prompt: "no" }),
  ).rejects.toMatchObject({
    code: "unreachable",
  });

  await rig.mend();
  expect(await running).toMatchObject({ code: 0, stdout: "at the gate\nfar2: gate 你好" });
  expect(await queued).toMatchObject({
    status: "done",
    reply: "far2: behind it",
    agentId: "far2@box",
  });
  expect(promptsOf(far)).toEqual(["far2 gate 你好", "far2 behind it"]);
  const followed = await there.stateWhere(({ activeAgent }) => activeAgent === "far2");
  expect(followed.drafts).toEqual({ far1: "written there" });

  // The same through a restart of this machine's service.
  const again = near.cli(["ask", "far1@box", "gate again"]);
  const next = await atGate(far, "far1");
  await near.cli(["restart"]);
  next.pass();
  expect(await again).toMatchObject({ code: 0, stdout: "at the gate\nfar1: gate again" });
  expect(promptsOf(far).slice(2)).toEqual(["far1 gate again"]);
});

test("keys outlast a restart there, and after a longer cut the end of a line does not arrive alone", async () => {
  const rig = await joined({ far: { agents: [shellAgent("far1", "exec tee typed")] } });
  const { near, far, workspace } = rig;
  const { client } = await near.observe(workspace);
  const chunks = new Feed();
  const view = await client.openTerminal({ cols: 80, rows: 24, bypass: true }, chunks.push);
  await chunks.next(({ data }) => data.includes("I am far1"));
  let seq = 0;
  const type = (data) => view.write("far1", data, { typist: "test", seq: ++seq });
  const typed = () => readFileSync(join(far.project, "typed"), "utf8");

  await type("one ");
  await rig.cut();
  const kept = type("two\r");
  await rig.mend();
  // On a slow machine, the link may have taken longer than keys are kept.
  if (await kept.catch(() => null)) await expect.poll(typed).toBe("one two\n");
  await chunks.next(({ kind, data }) => kind === "screen" && data.includes("one"));

  rig.network.cut();
  await rig.untilBox("unreachable");
  const before = typed();
  await expect(type("echo ")).rejects.toMatchObject({ code: "unreachable" });
  let isBack = false;
  const mended = rig.mend().then(() => (isBack = true));
  while (!isBack) await expect(type("x")).rejects.toMatchObject({ code: "unreachable" });
  await mended;
  await expect(type("\r")).rejects.toThrow("missed the keys before these");
  await expect.poll(() => type("\x15anew\r"), { interval: 2000 }).toEqual({});
  await expect.poll(typed).toBe(`${before}anew\n`);

  const offsets = chunks.items.map(({ offset }) => offset);
  expect(offsets).toEqual(offsets.toSorted((one, other) => one - other));
});

test("a second project there is opened, worked in and closed, and this machine's environment stays here", async () => {
  const rig = await joined({
    near: { env: { SECRET_KEY: "near only" }, config: { localOnly: ["~/private"] } },
    far: { agents: [{ id: "sh", command: "bash", args: ["--norc"] }, statusAgent("far2")] },
  });
  const { near, far, client } = rig;
  const folder = far.file("api");
  mkdirSync(folder);
  far.write(".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
  const repository = checkout(far, folder);
  repository.git("init", "--quiet");
  repository.commit({ "a.txt": "old\n" });

  const there = await near.observe("box:api");
  const request = (method, payload = {}) => there.client.request(method, payload);
  const workspace = `box:${folder}`;
  expect(there.client.options.workspace).toBe(workspace);
  await request("workspace.open", { environment: near.env });
  const prompt = 'echo "key=$SECRET_KEY." | tee a.txt';
  const { reply, turnId } = await request("agent.ask", { agent: "sh", prompt });
  expect(reply).toBe("key=.");

  // Each of these answers has to fit its schema, and none may name a workspace of this machine.
  const [{ id: session }] = (await request("history.list")).sessions;
  const answers = await Promise.all([
    request("history.get", { session }),
    request("history.search", { text: "key", all: true }),
    request("changes.file", { turn: turnId, path: "a.txt" }),
    request("changes.list", { turns: [turnId] }),
    request("files.read", { path: "a.txt" }),
    request("files.list"),
    request("pins.add", { path: "a.txt" }),
    request("pins.list"),
    request("usage.get"),
    request("tool.list"),
    request("setUp.get"),
    request("task.list"),
    request("agent.wait", { agent: "sh" }),
    request("agent.new", { definition: "far2", worktree: true }),
    request("task.start", { hops: [{ agent: "far2" }], prompt: "hello" }),
  ]);
  expect(new Set(JSON.stringify(answers).match(/(?<="workspace":")[^"]*/g))).toEqual(
    new Set([workspace]),
  );

  // `agent.new` has answered, so its event is there to be caught up on.
  await there.client.catchUp();
  expect((await request("state.get")).agents).toHaveLength(3);

  const changes = await client.request("changes.get", { agent: "sh@box:api" });
  expect(changes.files).toMatchObject([{ path: "a.txt", status: "modified" }]);
  await client.request("changes.revert", { agent: "sh@box:api" });
  expect(repository.git("status", "--short")).toBe("");
  await client.request("action.run", { action: "undo" });
  expect(readFileSync(join(folder, "a.txt"), "utf8")).toBe("key=.\n");

  // With no project named, it is the namesake of this one, and never a guess.
  const ask = (from) =>
    client.request("agent.ask", { workspace: from, agent: "sh@box", prompt: "pwd" });
  expect((await ask(near.project)).reply).toBe(far.project);
  for (const name of ["other", "private"]) mkdirSync(near.file(name));
  await expect(ask(near.file("other"))).rejects.toThrow(
    `sh@box:${far.project} or sh@box:${folder}`,
  );
  await expect(ask(near.file("private"))).rejects.toThrow("private is local only");
  await expect(client.request("state.get", { workspace: "box:nowhere" })).rejects.toMatchObject({
    code: "unknown_workspace",
  });
  expect(existsSync(far.file("nowhere"))).toBe(false);

  await request("focus.set", { focus: "input", name: "window" });
  expect((await client.request("workspace.list", {})).current).toBe(workspace);
  await client.request("workspace.close", { workspace, force: true });
  expect((await rig.nextEvent("frontEnd.moved")).payload).toEqual({
    name: "window",
    to: near.project,
  });

  // What was last known of it is still shown after a restart here, with no link.
  rig.network.cut();
  await near.cli(["restart"]);
  const next = await reconnect({ home: near.home, workspace: rig.workspace });
  expect((await next.request("state.get", {})).agents).toHaveLength(2);
  const screens = new Feed();
  await next.openTerminal({ cols: 80, rows: 24 }, screens.push);
  expect((await screens.next()).data).toContain("Waiting for box");
  rig.network.mend();
  await next.request("remote.connect", { name: "box" });
  await screens.next(({ data }) => data.includes(far.project));

  // That was known of this entry, and not of the next that has its name.
  rig.network.cut();
  near.configure({ remotes: { box: { ...rig.settings, destination: "another" } } });
  await next.request("config.reload", {});
  const { workspaces } = await next.request("workspace.list", {});
  expect(workspaces.filter(({ folder }) => folder.startsWith("box:"))).toEqual([]);
  next.close();
});

test("the next link reopens no closed project, survives an odd one, and two machines may join each other", async () => {
  const rig = await joined();
  const { near, far } = rig;
  const { client: farClient, events: farEvents } = await far.observe(far.project);
  const [left, shown, odd] = ["left", "shown", "two\nlines"].map((name) => far.file(name));
  for (const folder of [left, shown, odd]) mkdirSync(folder);
  const visitor = (await near.observe(`box:${left}`)).client;
  await visitor.request("focus.set", { focus: "input", name: "visitor" });
  await visitor.request("focus.set", { workspace: near.project, focus: "input", name: "visitor" });
  const viewer = (await near.observe(`box:${shown}`)).client;
  await viewer.request("focus.set", { focus: "input", name: "viewer" });
  await viewer.openTerminal({ cols: 80, rows: 24 }, () => {});

  await rig.cut();
  for (const workspace of [left, shown])
    await farClient.request("workspace.close", { workspace, force: true });
  await farClient.request("state.get", { workspace: odd });
  await rig.mend();
  // Each goes after all that was sent again for its client.
  for (const one of [visitor, viewer]) await one.request("pins.list", { workspace: rig.workspace });
  const { workspaces } = await farClient.request("workspace.list", {});
  expect(workspaces.map(({ folder }) => folder)).toEqual([far.project, odd]);

  const back = await serveOverSsh(near);
  far.configure({ remotes: { laptop: back.settings } });
  await farClient.request("config.reload", {});
  await farClient.request("remote.connect", { name: "laptop" });
  far.configure({ prices: { model: { input: 1, output: 1 } } });
  await farClient.request("config.reload", {});
  await rig.nextEvent("usage.changed");
  await farClient.request("pins.list", { workspace: `laptop:${near.project}` });
  await farClient.catchUp();
  expect(farEvents.items.filter(({ topic }) => topic === "usage.changed")).toHaveLength(1);
});
