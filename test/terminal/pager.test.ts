import { expect, test } from "vitest";
import { Instance, statusAgent } from "../support/instance.js";
import { attachOuter } from "../support/outer-terminal.js";
import { openProbe } from "../support/probe.js";

const url = `https://example.com/${"path/".repeat(15)}end`;
const lines = (count) => Array.from({ length: count }, (_, at) => `line ${at + 1}.\r\n`).join("");

async function showing(output) {
  const probe = await openProbe();
  const instance = new Instance({ agents: [probe.agent] });
  const outer = await attachOuter(instance, [], { cols: 80 });
  await probe.say(`${output}the end`);
  await outer.shows("the end");
  const copied = async () => {
    await outer.until(() => outer.told.alerts.length > 0);
    return Buffer.from(outer.told.alerts.shift().replace("52;c;", ""), "base64").toString();
  };
  return { instance, probe, outer, copied };
}

test("the wheel and Shift+PgUp scroll back, and typing returns", async () => {
  const { probe, outer } = await showing(lines(100));
  const [up, down] = [64, 65].map((code) => outer.mouse(code, [5, 5]));
  outer.type(up + up);
  await outer.until(() => outer.row(0) === "line 85." && outer.status().includes("6 lines back"));
  outer.type(down + down);
  await outer.lacks("lines back");

  outer.type("\x1b[5;2~\x1b[5;2~");
  await outer.until(() => outer.row(0) === "line 71.");
  outer.type("ls");
  await outer.shows("the end");
  outer.type(up);
  await outer.shows("3 lines back");
  // Alt with a key is one key, also with the prefix.
  outer.type("\x1bb\x1b\x1d");
  await outer.lacks("lines back");
  // Neither may reach an agent whose screen is out of view.
  for (const key of ["\r", "\x1b"]) {
    outer.type(up);
    await outer.shows("3 lines back");
    outer.type(key);
    await outer.lacks("lines back");
  }
  outer.type(".");
  expect(await probe.receivedBefore(".")).toBe("ls\x1bb\x1b\x1d");
});

test("in a full-screen program the wheel is arrow keys, unless that has turned it off", async () => {
  const { probe, outer } = await showing("\x1b[?1049h\x1b[?1h");
  outer.type(`${outer.mouse(65, [5, 5])}.`);
  expect(await probe.receivedBefore(".")).toBe("\x1bOB".repeat(3));
  await probe.say("\x1b[?1007l, no more");
  await outer.shows("no more");
  outer.type(`${outer.mouse(64, [5, 5])}.`);
  expect(await probe.receivedBefore(".")).toBe("");
});

test("a search reaches 10,000 lines back, also after a restart, and none of its keys reach the agent", async () => {
  const { instance, probe, outer, copied } = await showing(`${lines(10_000)}Ünï ${url}\r\n`);
  await instance.cli(["restart"]);
  await outer.lacks("Waiting for the service");
  outer.type("\x1d[/line 1.\r");
  await outer.until(() => outer.row(0) === "line 1.");
  expect(outer.lineAt(0).getCell(0).isInverse()).toBeTruthy();
  outer.type("/150\rnnx!Vjy");
  expect(await copied()).toBe("line 1500.\nline 1501.");

  outer.type("\x1d/nothing");
  await outer.shows("not found");
  outer.type("\x1b");
  await outer.shows("/ ? search");
  outer.type("?\x1b[200~ünï\r\x1b[201~\rwv$y");
  expect(await copied()).toBe(url);
  outer.type(".");
  expect(await probe.receivedBefore(".")).toBe("");
});

test("the rest of a search does not reach an agent that a switch has brought up", async () => {
  const probe = await openProbe();
  const instance = new Instance({ agents: [statusAgent("a"), probe.agent] });
  const outer = await attachOuter(instance, [], { cols: 80 });
  outer.type("\x1d/rm");
  await outer.shows("/rm");
  await instance.cli(["switch", "probe"]);
  await probe.say("ready");
  await outer.shows("ready");
  outer.type(" -r\r");
  await outer.lacks("ended your search");
  outer.type("ok.");
  expect(await probe.receivedBefore(".")).toBe("ok");
});

test("dragging, and a double or triple click, copy", async () => {
  const { probe, outer, copied } = await showing(`${lines(30)}汉字 (${url}) x\r\n`);
  const drag = (from, ...path) =>
    outer.type(
      outer.mouse(0, from) +
        path.map((to) => outer.mouse(32, to)).join("") +
        outer.mouse(0, path.at(-1), "m"),
    );
  const [, y] = outer.placeOf("汉字");
  drag([5, y - 1], [3, y], [2, y]);
  expect(await copied()).toBe("30.\n汉字");
  await outer.shows("Copied 2 lines");

  outer.type((outer.mouse(0, [2, y + 1]) + outer.mouse(0, [2, y + 1], "m")).repeat(3));
  expect([await copied(), await copied()]).toEqual([url, `汉字 (${url}) x`]);

  // At the top it scrolls on.
  drag([7, 1], [0, 0], [1, 0], [0, 0]);
  expect(await copied()).toBe("line 21.\nline 22.\nline 23.\nline 24.");
  outer.type(".");
  expect(await probe.receivedBefore(".")).toBe("");
});
