// What the terminal is told as agents come and go, and what it is never told.
import { expect, test } from "vitest";
import { isSuspended } from "../../src/platform/processes.js";
import { Instance, shellAgent } from "../support/instance.js";
import { attachOuter, dark, light } from "../support/outer-terminal.js";
import { openProbe } from "../support/probe.js";

async function twoProbes(options = {}, settings = {}) {
  const [first, second] = [await openProbe("first"), await openProbe("second")];
  const instance = new Instance();
  instance.write("agents.json", { agents: [first.agent, second.agent], ...settings });
  const served = await instance.serve();
  return { ...served, instance, first, second, outer: await attachOuter(instance, [], options) };
}

const keyboardOf = ({ told }) => `${told.flags} ${told.otherKeys}`;

test("each agent has its own keyboard and title, across switches, a re-attach and a restart", async () => {
  const { instance, first, second, outer } = await twoProbes();
  outer.type("\x1dn\x1dp");
  await second.started;
  await first.say("\x1b[>1u\x1b[?1049h\x1b[>7u\x1b[>4;2m\x1b]2;First\x07\x1b]8;;http://a\x07link");
  await outer.until(() => keyboardOf(outer) === "7 2");

  // The prefix and its key, with their releases, and a key that was pressed before the modes changed.
  outer.type("\x1b[93;5u\x1b[93;5:3un\x1b[110;1:3u\x1b[99;5u\x1b[99;5:3u.");
  expect(await second.receivedBefore(".")).toBe("\x03");
  await outer.until(() => keyboardOf(outer) === " 0");
  expect(outer.told.titles.at(-1)).toMatch(/^second · flickmux-test/);
  outer.type("\x1dp.");
  expect(await first.receivedBefore(".")).toBe("");
  outer.type("\x1b[27;5;93~d");
  await outer.exited;

  await instance.cli(["restart"]);
  const again = await attachOuter(instance);
  await again.until(() => keyboardOf(again) === "7 2" && again.told.titles.at(-1) === "First");
  expect(again.linkAt(0, 0).uri).toBe("http://a");
  await first.say("\x1b[?1049l\x1b[>4m");
  await again.until(() => keyboardOf(again) === "1 0");
});

test("where only modifyOtherKeys is to be had, a program that wants kitty's keys gets them", async () => {
  const { first, outer } = await twoProbes({ kittyKeys: false });
  await first.say("\x1b[>7u");
  await outer.until(() => outer.told.otherKeys === 2);
  outer.type("\x1b[27;2;13~\x1b[27;2;65~\x1b[27;6;65~.");
  expect(await first.receivedBefore(".")).toBe("\x1b[13;2uA\x1b[97;6u");
});

test.each([
  ["the detach key", ({ outer }) => outer.type("\x1b[93;5ud")],
  ...["SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT"].map((name) => [
    name,
    ({ outer }) => outer.pty.kill(name),
  ]),
  ["the service being stopped", ({ service }) => service.child.kill("SIGTERM")],
])("the terminal is as it was after %s", async (_, end) => {
  const rig = await twoProbes();
  const { first, outer } = rig;
  await first.say(
    "\x1b[?1049h\x1b[>7u\x1b[>4;2m\x1b[?1003h\x1b[?2004h\x1b[?1h\x1b=\x1b]2;x\x07\x1b]9;4;3\x07",
  );
  await outer.until(() => keyboardOf(outer) === "7 2" && outer.told.labels.progress);
  end(rig);
  expect(await outer.exited).toBe(0);
  expect(outer.told).toMatchObject({
    flags: [],
    otherKeys: 0,
    titles: ["mine"],
    labels: { progress: "4;0" },
  });
  expect(outer.terminal.buffer.active.type).toBe("normal");
  const set = Object.entries(outer.terminal.modes).filter(([, on]) => on && on !== "none");
  expect(set).toEqual([["wraparoundMode", true]]);
});

test("it gives the terminal back while it is suspended", async () => {
  const { first, outer } = await twoProbes();
  await first.say("\x1b[>1uhere");
  await outer.until(() => keyboardOf(outer) === "1 0");
  outer.pty.kill("SIGTSTP");
  await outer.until(
    () => keyboardOf(outer) === " 0" && outer.terminal.buffer.active.type === "normal",
  );
  await expect.poll(() => isSuspended(outer.pty.pid)).toBe(true);
  outer.pty.kill("SIGCONT");
  await outer.until(() => keyboardOf(outer) === "1 0" && outer.row(0) === "here");
});

test("the clipboard is never read, and only an agent in view writes to it", async () => {
  const { first, second, outer } = await twoProbes();
  await first.say("\x1b]52;c;?\x07\x1b]99;p=?;\x07\x1b]9;one\x07");
  await outer.until(() => outer.told.alerts.length > 0);
  outer.type("\x1dn");
  await second.started;
  await first.say("\x1b]52;c;YQ==\x07\x07\x1b]9;two\x07");
  await outer.until(() => outer.told.alerts.length > 1);
  expect(outer.told.alerts).toEqual(["9;one", "9;two"]);
});

test("colours follow the terminal, also for an agent that starts with none attached", async () => {
  const { instance, first, second, outer } = await twoProbes();
  await first.say("\x1b[?2031h\x1b[?996n");
  expect(await first.receivedBefore("n")).toBe("\x1b[?997;2");
  outer.colours = dark;
  outer.type("\x1b[?997;1n");
  expect(await first.receivedBefore("n")).toBe("\x1b[?997;1");
  outer.type("\x1dd");
  await outer.exited;

  await instance.cli(["restart"]);
  await instance.cli(["switch", "second"]);
  await second.say("\x1b]11;?\x07");
  expect(await second.receivedBefore("\x1b\\")).toBe(`\x1b]11;${dark[11]}`);
  await attachOuter(instance);
  await second.say("\x1b]10;?;?\x07\x1b[5n");
  expect(await second.receivedBefore("\x1b[0n")).toBe(
    `\x1b]10;${light[10]}\x1b\\\x1b]11;${light[11]}\x1b\\`,
  );
});

test("every frame is synchronized, and half of a program's own is not shown", async () => {
  const { first, outer } = await twoProbes();
  await first.say("\x1b[?2026hhalf\x1b[5n");
  await first.receivedBefore("\x1b[0n");
  await first.say("\rwhole\x1b[?2026l");
  await outer.shows("whole");
  const outside = outer.told.raw
    .split("\x1b[?2026h")
    .map((part) => part.split("\x1b[?2026l").at(-1));
  expect(outside.join("")).not.toMatch(/whole|first\]/);
});

test("an agent that wants them hears of the focus as it comes and goes, and the mouse in its own form", async () => {
  const { first, outer } = await twoProbes();
  await first.say("\x1b[?1004h\x1b[?1000hready");
  await outer.shows("ready");
  outer.type(
    `\x1dn\x1dp${outer.mouse(0, [2, 1])}${outer.mouse(32, [3, 1])}${outer.mouse(0, [3, 1], "m")}.`,
  );
  expect(await first.receivedBefore(".")).toBe('\x1b[O\x1b[I\x1b[M #"\x1b[M#$"');
});

test("the prefix and the mouse are settings, and a change needs no new attach", async () => {
  const { instance, client, first, second, outer } = await twoProbes(
    { cols: 100 },
    { prefix: "C-a" },
  );
  await outer.shows("Ctrl-a ? keys");
  outer.type("\x1d\x01\x01\x01n.");
  await second.receivedBefore(".");
  outer.type("\x01p.");
  expect(await first.receivedBefore(".")).toBe("\x1d\x01");
  expect(outer.terminal.modes.mouseTrackingMode).toBe("drag");

  instance.write("agents.json", {
    agents: [first.agent, shellAgent("x")],
    prefix: "F2",
    mouse: false,
  });
  await client.request("config.reload", {});
  await outer.until(() => outer.terminal.modes.mouseTrackingMode === "none");
  outer.type("\x1bOQd");
  expect(await outer.exited).toBe(0);
});
