// The commands, on the workspaces and agents of another machine.
import { existsSync, mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { statusAgent } from "../support/instance.js";
import { repository } from "../support/repository.js";
import { joined } from "./rig.js";

/** Both machines have these, so an answer from the wrong one would look right but for its content. */
const namesakes = { agents: [statusAgent("one"), statusAgent("two")] };

async function rig() {
  const joint = await joined({ near: namesakes, far: namesakes });
  const run = (line: string) => joint.near.cli(line.split(" "));
  async function printed(line: string) {
    const { code, stdout, stderr } = await run(line);
    expect(code, stderr).toBe(0);
    return stdout;
  }
  async function refusal(line: string) {
    const { code, stderr } = await run(line);
    expect(code).toBe(1);
    return stderr;
  }
  return { ...joint, printed, refusal, json: (line: string) => joint.near.json(line.split(" ")) };
}

/** Resolves once the agent is in a turn that the function returned lets go on. */
async function atGate(client, workspace, agent) {
  const screen = async () => (await client.request("terminal.read", { workspace, agent })).data;
  await expect.poll(screen).toContain("at the gate");
  const { agents } = await client.request("state.get", { workspace });
  return () => process.kill(agents.find(({ id }) => id === agent).pid, "SIGUSR2");
}

test("AGENT@MACHINE is that agent, and not its namesake here", async () => {
  const { near, client, workspace, printed, refusal, json } = await rig();
  await client.request("agent.ask", { agent: "one", prompt: "here" });
  const both = await json("ask one@box,two,one@box:app there");
  expect(both.map(({ agentId, reply }) => [agentId, reply])).toEqual([
    ["one@box", "one: there"],
    ["two", "two: there"],
  ]);
  const [screen, history, turns, panes] = await Promise.all([
    json("read one@box"),
    json("history one@box"),
    printed("changes one@box --list"),
    printed("panes one@box two"),
  ]);
  expect(screen).toMatchObject({ state: "idle", text: expect.stringContaining("one: there") });
  expect(history.turns.map(({ prompt }) => prompt)).toEqual(["there"]);
  expect(turns).toMatch(/^\w{8} .* there$/);
  expect(panes).toBe("one | two");
  expect((await client.request("state.get", { workspace })).panes).toEqual(["one", "two"]);
  expect((await client.request("state.get", {})).panes).toEqual([]);

  expect(
    await Promise.all(
      [
        "panes one two@box",
        "read on@box",
        "agents setup one@box",
        "-w box:app stop",
        "status -w nowhere",
      ].map(refusal),
    ),
  ).toEqual([
    expect.stringContaining("two@box is not in app"),
    expect.stringContaining('box:app has no agent "on"'),
    expect.stringContaining("about this machine only"),
    expect.stringContaining("`flickmux stop` is about this machine only"),
    expect.stringContaining("nowhere is not a folder"),
  ]);

  const suggested = async (shell, words) =>
    (await near.cli(["completions", shell, "--suggest", "--", ...words])).stdout.match(/^\S+/gm);
  expect(
    await Promise.all([
      suggested("zsh", ["ask", "one@"]),
      suggested("zsh", ["-w", "b"]),
      suggested("bash", ["ask", "one", "@", "box", ":", "a"]),
    ]),
  ).toEqual([["one@box"], ["box:app"], ["app"]]);
});

test("a project there is opened, gets an agent in a worktree, is reverted and is closed", async () => {
  const { near, far, client, printed, refusal, json } = await rig();
  const shop = repository(far, "shop", {
    "a.txt": "a\n",
    "b.txt": "b\n",
    ".flickmux.json": '{ "setUp": "touch ready" }',
  });
  const workspace = `box:${shop.folder}`;
  expect(await printed("workspaces open box:~/shop")).toBe(`Opened ${workspace}.`);
  expect(await refusal("agents new one@box:shop --worktree")).toContain("approve");
  await near.cli(["workspaces", "approve", "touch ready", "-w", "box:shop"]);
  const { id, cwd } = await json("agents new one@box:shop --worktree --switch");
  expect([cwd.startsWith(far.home), existsSync(`${cwd}/ready`)]).toEqual([true, true]);
  expect(await json("-w box:shop status")).toMatchObject({ workspace, activeAgent: id });

  const { turnId } = await client.request("turn.start", {
    workspace,
    agent: "two",
    prompt: "gate",
  });
  const pass = await atGate(client, workspace, "two");
  shop.write({ "a.txt": "A\n", "b.txt": "B\n" });
  pass();
  await printed(`wait two@box:shop --turn ${turnId}`);
  await printed("revert two@box:shop --file ./a.txt");
  expect([shop.read("a.txt"), shop.read("b.txt")]).toEqual(["a\n", "B\n"]);
  expect(await printed("-w box:shop pins add b.txt")).toBe("Pinned b.txt.");

  mkdirSync(near.file("blog"));
  expect((await json("status -w ~/blog")).workspace).toBe(near.file("blog"));
  expect(await printed("workspaces close box:shop")).toBe(`Closed ${workspace}.`);
  await expect.poll(() => printed("workspaces")).not.toContain("shop");
});

test("a machine out of reach is shown as such, and ask says when the link goes and comes", async () => {
  const { near, client, workspace, cut, mend, untilBox, stateWhere, printed, refusal, json } =
    await rig();
  await client.request("agent.ask", { agent: "two@box", prompt: "news" });
  await stateWhere(({ attention }) => attention.length > 0);
  expect(await printed("attention line")).toContain("in box:app");

  const asking = near.spawnCli(["ask", "one@box", "gate"]);
  const pass = await atGate(client, workspace, "one");
  await cut();
  await asking.stderr.next((line) => line.includes("The link to box is lost"));
  await untilBox("unreachable");
  const [there, all, list, queue, line, refused, both] = await Promise.all([
    ...["-w box:app status", "status --all", "workspaces", "attention", "attention line"].map(
      printed,
    ),
    refusal("read one@box"),
    json("ask two@box,two still"),
  ]);
  for (const text of [there, all, list]) {
    expect(text).toContain(`${workspace} (out of reach)`);
    expect(text).toMatch(/^box is out of reach\. .+ as last seen\. ./m);
  }
  for (const text of [queue, line, refused]) expect(text).toContain("box is out of reach");
  expect(both.map(({ status }) => status)).toEqual(["failed", "done"]);

  await mend();
  await asking.stderr.next((said) => said === "The link to box is back.");
  pass();
  expect(await asking.exited).toBe(0);
  expect(asking.stdout.items).toEqual(["at the gate", "one: gate"]);
  expect(await printed("workspaces")).not.toContain("out of reach");
});
