// Pinned terminals, panes, the status line and the focus.
import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { Instance, shellAgent, statusAgent } from "../support/instance.js";
import { attachOuter } from "../support/outer-terminal.js";
import { openProbe } from "../support/probe.js";
import { startTeam } from "../support/team.js";

const sized = (id) => shellAgent(id, 'while read line; do echo "$line: $(stty size)"; done');
const wide = { cols: 120, rows: 14 };
const atRest = ({ stateWhere }, id) =>
  stateWhere(({ agents }) => agents.find((one) => one.id === id).state === "idle");

test("pinned terminals keep their agents and sizes, and a gesture acts on the one in use", async () => {
  const instance = new Instance({
    agents: ["one", "two", "three"].map(sized),
    gestures: { cooldownMs: 0 },
  });
  const served = await instance.serve();
  const following = await attachOuter(instance, [], { cols: 70 });
  const pinned = await attachOuter(instance, ["two"], { cols: 50, rows: 9 });
  await atRest(served, "two");
  pinned.type("\x1dn");
  await pinned.shows("This terminal stays on two");
  pinned.type("half");
  await pinned.shows("half");
  await instance.cli(["draw", "swipe-up"]);
  await pinned.shows("half: 8 50");

  following.type("\x1d3third\r");
  await following.shows("third: 11 70");
  await instance.cli(["restart"]);
  pinned.type("again\r");
  await pinned.shows("again: 8 50");
  expect((await instance.json(["status"])).activeAgent).toBe("three");

  const { code, stderr } = await instance.cli(["attach", "two"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("no terminal")]);
});

test("panes: each has its size, gestures and clicks move the focus, and the layout comes back", async () => {
  const instance = new Instance({ agents: ["one", "two", "three", "four"].map(sized) });
  const outer = await attachOuter(instance, [], wide);
  outer.type("\x1d|a\r");
  await outer.shows("a: 12 60");
  await instance.cli(["draw", "swipe-right"]);
  await outer.shows("[2 two]");
  outer.type("b\r\x1dnc");
  // An agent tells the size that it has when it reads the line.
  await outer.shows("b: 12 59");
  outer.type("\r\x1d|");
  await outer.shows("I am three");
  await outer.until(() => /^a: 12 60 +│b: 12 59 +│$/m.test(outer.text()));

  outer.click([100, 5]);
  outer.type("d\r\x1d4e\r");
  await outer.shows("e: 12 39");
  expect(await instance.json(["panes"])).toEqual({
    panes: ["one", "two", "four"],
    activeAgent: "four",
  });
  expect((await instance.json(["read", "three"])).text).toBe("I am three\nd\nd: 12 39");

  await instance.cli(["stop"]);
  await outer.exited;
  const again = await attachOuter(instance, [], wide);
  await again.until(() => /I am one +│I am two +│I am four/.test(again.text()));
  again.resize(70, 14);
  await again.until(() => again.row(0) === "I am four");
  again.resize(120, 14);
  again.type("\x1dx\x1dxf\r");
  await again.shows("f: 13 120");
  expect((await instance.cli(["panes", "one", "one"])).stderr).toContain("named twice");
});

test("the mouse reaches the agent in a pane at its own place", async () => {
  const probe = await openProbe();
  const instance = new Instance({ agents: [shellAgent("one"), probe.agent] });
  await instance.cli(["panes", "one", "probe"]);
  const outer = await attachOuter(instance, [], wide);
  await probe.say("\x1b[?1002h\x1b[?1006hready");
  await outer.shows("ready");
  // The first click only moves the focus. The drag leaves the pane.
  outer.click([64, 3]);
  outer.type(`${outer.mouse(0, [64, 3])}${outer.mouse(32, [9, 3])}${outer.mouse(0, [9, 3], "m")}.`);
  expect(await probe.receivedBefore(".")).toBe("\x1b[<0;4;3M\x1b[<32;1;3M\x1b[<0;1;3m");
});

test("delegation shows its target, and never moves the focus", async () => {
  const { instance, client } = await startTeam();
  await instance.cli(["panes", "a", "b"]);
  const outer = await attachOuter(instance, [], wide);
  await outer.until(() => /1 a · idle +│ 2 b · idle/.test(outer.row(0)));
  const asked = client.request("agent.ask", { agent: "a", prompt: "ask c gate" });
  await outer.until(() => /1 a · working +│ 3 c · working ← a: gate/.test(outer.row(0)));
  await outer.shows("│at the gate");
  expect(outer.status()).toMatch(/^\[1 a\]◐ 2 b {3}3 c ◐/);
  const { agents } = await client.request("state.get", {});
  process.kill(agents[2].pid, "SIGUSR2");
  await asked;
  await outer.lacks("←");
});

test("tabs and the menu's entries can be clicked", async () => {
  const outer = await attachOuter(new Instance(), [], { cols: 100, rows: 20 });
  outer.click(outer.placeOf("3 three"));
  await outer.shows("I am three");
  outer.click(outer.placeOf("keys"));
  await outer.shows("› 3 three");
  outer.click([50, outer.placeOf("Agents")[1] + 2]);
  await outer.shows("I am two");
  await outer.lacks("Agents");
  outer.type("\x1dm");
  await outer.shows("After Ctrl-]");
  outer.click(outer.placeOf("detach"));
  expect(await outer.exited).toBe(0);
});

test("attaching and typing are evidence of focus, in a terminal that reports none", async () => {
  const instance = new Instance({
    agents: [statusAgent("one"), statusAgent("two")],
    gestures: { cooldownMs: 0 },
  });
  const { client } = await instance.serve();
  const open = (name) => {
    mkdirSync(instance.file(name));
    return attachOuter(instance, [], { cwd: instance.file(name) });
  };
  const [first, second] = [await open("first"), await open("second")];
  expect([first.status(), second.status()]).toEqual([
    expect.stringMatching(/first$/),
    expect.stringMatching(/second$/),
  ]);
  const swipe = (to) =>
    client.request("stroke.submit", {
      points: [
        [0, 0, 0],
        [to[0] / 2, to[1] / 2, 50],
        [...to, 100],
      ],
    });
  await swipe([300, 0]);
  await second.shows("[2 two]");

  for (const [outer, name] of [
    [first, "one"],
    [second, "two"],
    [first, "one"],
  ]) {
    const text = `to ${name} ${outer.told.raw.length}`;
    await expect
      .poll(async () =>
        (await client.request("workspace.list", {})).workspaces
          .flatMap(({ agents }) => agents)
          .some(({ state }) => state === "starting"),
      )
      .toBe(false);
    outer.type(text);
    await outer.shows(text);
    await expect.poll(async () => (await client.request("state.get", {})).activeAgent).toBe(name);
    await instance.cli(["draw", "swipe-up"], {
      cwd: instance.file(outer === first ? "first" : "second"),
    });
    await outer.shows(`${name}: ${text}`);
  }
});
