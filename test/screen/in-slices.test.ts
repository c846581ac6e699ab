import { expect, test } from "vitest";
import { Screen } from "../../src/screen/screen.js";
import { Viewer } from "../../src/workspaces/viewer.js";
import { countingTurns } from "../support/loop-turns.js";

const size = { cols: 100, rows: 10 };
const lines = (count, line) => Array.from({ length: count }, (_, row) => line(row)).join("\r\n");
const coloured = lines(2100, (row) => `\x1b[3${row % 8}m${"word ".repeat(row % 50)}\x1b[m${row}`);

function screenWith(output) {
  const screen = new Screen(size.cols, size.rows);
  screen.write(output);
  return screen;
}

test.each([
  ["coloured lines that wrap", coloured],
  ["wide characters", lines(900, (row) => `${"x".repeat(row % 3)}${"模块".repeat(row % 70)}`)],
  ["backgrounds", lines(900, (row) => (row % 3 ? `${row}` : `\x1b[41m${"x".repeat(100)}\x1b[m`))],
  ["a line of 500 rows", `${"long line ".repeat(5000)}\r\n${lines(30, String)}`],
  ["a full-screen program", `${coloured}\x1b[?1049h\x1b[2;5r\x1b[?2004h\x1b[3;3H\x1b[1minside`],
])("a snapshot in slices of %s draws the screen as it was", async (_, output) => {
  const screen = screenWith(output);
  const wanted = screen.snapshot(2000);
  const text = screen.text();
  const making = [screen.snapshotInSlices(2000), screen.textInSlices()];
  screen.write(`\x1b[2J\x1b[3J${"later\r\n".repeat(3000)}`);
  const { result, turns } = await countingTurns(() => Promise.all(making));
  expect(screenWith(result[0]).snapshot(2000)).toBe(wanted);
  expect(result[1]).toBe(text);
  expect(turns).toBeGreaterThan(2);
});

test("a screen is loaded in slices, and shows the old one until it is whole", async () => {
  const source = screenWith(coloured);
  const screen = screenWith("old");
  const seen = new Set();
  const loading = () => screen.load({ ...size, data: source.snapshot(2000) });
  const { turns } = await countingTurns(loading, () => seen.add(screen.text()));
  expect([[...seen], screen.text()]).toEqual([["old"], source.text()]);
  expect(turns).toBeGreaterThan(10);
});

function viewing() {
  const chunks = [];
  const agent = { id: "full", screen: screenWith(coloured) };
  const viewer = new Viewer(size, (chunk) => chunks.push(chunk), 2000);
  viewer.show(agent);
  const print = (data) => {
    agent.screen.write(data);
    viewer.forward(agent, data);
  };
  return { chunks, agent, viewer, print };
}

test("output that comes while a viewer's screen is being made follows it, once", async () => {
  const { chunks, agent, viewer, print } = viewing();
  print("meanwhile");
  await viewer.shown();
  print(" and after");
  expect(chunks.map(({ kind }) => kind)).toEqual(["screen", "output", "output"]);
  expect(screenWith(chunks.map(({ data }) => data).join("")).text()).toBe(agent.screen.text());
});

test("a screen that a switch overtakes is never sent", async () => {
  const { chunks, agent, viewer } = viewing();
  viewer.show({ id: "other", screen: screenWith("other") });
  await agent.screen.snapshotInSlices(2000);
  expect(chunks).toMatchObject([{ agentId: "other" }]);
});

test("a flood does not pile up behind a screen that is being made", () => {
  const { chunks, print } = viewing();
  print(`${"flood\r\n".repeat(40_000)}end`);
  expect(chunks).toMatchObject([{ kind: "screen", data: expect.stringMatching(/^.{1,200}end$/s) }]);
});
