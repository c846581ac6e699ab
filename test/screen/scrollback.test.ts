import { expect, test } from "vitest";
import { Emulator } from "../../src/screen/emulator.js";
import { Screen } from "../../src/screen/screen.js";
import { countingTurns } from "../support/loop-turns.js";

const size = { cols: 100, rows: 10 };
const lines = (count, line) => Array.from({ length: count }, (_, row) => line(row)).join("\r\n");
const coloured = lines(3000, (row) => `\x1b[3${row % 8}m${"word ".repeat(row % 50)}\x1b[m${row}`);

function screenWith(output, portion = 5000) {
  const screen = new Screen(size.cols, size.rows);
  for (let at = 0; at < output.length; at += portion) screen.write(output.slice(at, at + portion));
  return screen;
}

/** Each row as it is drawn, and the style in force, by an emulator that parses all and keeps all. */
function parsed(output) {
  const emulator = new Emulator(size.cols, size.rows, 50_000);
  emulator.write(`${output}pen`);
  const { length } = emulator.terminal.buffer.active;
  const rows = Array.from(
    { length },
    (_, row) => `${emulator.row(row, size).text}${emulator.runsOn(row)}`,
  );
  return {
    rows,
    text: emulator
      .textOf({ start: 0, end: length - 1 })
      .slice(0, -4)
      .trimEnd(),
  };
}

const floods = {
  "coloured lines that wrap": coloured,
  "a colour that is never reset": `\x1b[1;32m${lines(9000, (row) => `green ${row}`.padEnd(30, "."))}`,
  "wide characters": lines(2000, (row) => `${"x".repeat(row % 3)}${"模块".repeat(row % 70)}`),
  "tabs and erasing": lines(
    5000,
    (row) => `${row}\t\x1b[01;31m\x1b[Kmatch\x1b[m\x1b[K\t${"x".repeat(20)}`,
  ),
  "one endless line": `${lines(20, String)}${"0123456789abc".repeat(30_000)}`,
  "progress bars between lines": lines(6000, (row) =>
    row % 900 ? `${row} ${"x".repeat(40)}` : "5%\r100%",
  ),
  "progress bars of any length and colour": lines(300, (row) =>
    Array.from({ length: 20 }, (_, step) => {
      const bar = "#".repeat((row * step) % 110);
      return `\r\x1b[${step % 7 ? 40 + ((row + step) % 8) : 0}m${bar}${(row + step) % 5 ? "\x1b[K" : ""}`;
    }).join(""),
  ),
  links: lines(900, (row) => `\x1b]8;;http://${row}\x07link\x1b]8;;\x07`),
};

test("neither a line with no end nor a link's id makes a snapshot large", () => {
  expect(screenWith("x".repeat(4_000_000)).snapshot(200).length).toBeLessThan(500_000);
  const link = `\x1b]8;id=${"i".repeat(100_000)};http://a\x07${lines(9, String)}`;
  expect(screenWith(link).snapshot(0).length).toBeLessThan(1000);
});

test.each(Object.keys(floods))(
  "however a flood of %s is cut up, no line is lost or changed",
  (name) => {
    const whole = parsed(floods[name]);
    for (const portion of [333, 4095, 32_771]) {
      const screen = screenWith(floods[name], portion);
      expect(parsed(screen.snapshot(10_000)).rows, `in portions of ${portion}`).toEqual(whole.rows);
      expect(screen.text()).toBe(whole.text);
    }
  },
);

test("plain lines that nobody saw are not parsed", () => {
  const screen = screenWith(lines(20, String));
  let feeds = 0;
  screen.terminal.onLineFeed(() => feeds++);
  for (let count = 0; count < 100; count++)
    screen.write(`${"a plain line of text\r\n".repeat(1000)}`);
  expect(screen.text(0)).toMatch(/^(a plain line of text\n?){9}$/);
  expect(feeds).toBeLessThan(100);
  expect(screen.text().split("\n")).toHaveLength(10_009);
});

test("nor are lines so long that two screens of them are most of what may be held", () => {
  const screen = screenWith("\r\n".repeat(20));
  let feeds = 0;
  screen.terminal.onLineFeed(() => feeds++);
  for (let count = 0; count < 500; count++) screen.write(`${"long ".repeat(500)}\r\n`.repeat(3));
  expect(screen.text().match(/^long/gm)).toHaveLength(1500);
  expect(feeds).toBeLessThan(100);
});

test("so many lines are given as are asked for, at any width, until a program clears them", () => {
  const screen = screenWith(lines(12_000, (row) => `${row}`.padEnd(80, ".")));
  const firstOf = (count) => Number.parseInt(screen.text(count), 10);
  expect([0, 50, 500, 10_000].map(firstOf)).toEqual([11_990, 11_940, 11_490, 1990]);
  for (const cols of [7, 200]) {
    screen.resize({ cols, rows: 3 });
    const numbers = screen
      .text(9000)
      .split("\n")
      .map((line) => Number.parseInt(line, 10));
    expect(numbers.length).toBeGreaterThan(9000);
    expect(numbers).toEqual(numbers.map((_, at) => 12_000 - numbers.length + at));
  }
  screen.write("\x1b[H\x1b[2J\x1b[3Jclear");
  expect(screen.text()).toBe("clear");
});

test("a screen is loaded in slices, and shows the old one until it is whole", async () => {
  const source = screenWith(coloured);
  const screen = screenWith("old");
  const seen = new Set();
  const loading = () => screen.load({ ...size, data: source.snapshot(10_000) });
  const { turns } = await countingTurns(loading, () => seen.add(screen.text()));
  expect([[...seen], screen.text()]).toEqual([["old"], source.text()]);
  expect(turns).toBeGreaterThan(10);
});

test("its text is read in slices, as it was when it was asked for", async () => {
  const screen = screenWith(coloured);
  const [text, reading] = [screen.text(), screen.textInSlices()];
  screen.write(`\x1b[2J\x1b[3J${"later\r\n".repeat(3000)}`);
  expect(await countingTurns(() => reading)).toMatchObject({
    result: text,
    turns: expect.toSatisfy((turns) => turns > 1),
  });
});
