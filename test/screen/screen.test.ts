import fc from "fast-check";
import { expect, test } from "vitest";
import { KeyReader } from "../../src/frontends/terminal/keys.js";
import { enterTerminal, Painter } from "../../src/frontends/terminal/painter.js";
import { Screen } from "../../src/screen/screen.js";
import { splitUnfinished } from "../../src/screen/sequences.js";

test("a snapshot carries the scroll region, so later output lands in the same place", () => {
  const [original, copy] = [new Screen(20, 6), new Screen(20, 6)];
  original.write("top\x1b[6Hbottom\x1b[2;4r\x1b[4Hlast\x1b[?25l\x1b[?1000h\x1b[?1006h\x1b[5 q");
  copy.write(original.snapshot());
  for (const screen of [original, copy]) screen.write("!\r\nscrolled");
  expect(copy.text()).toBe("top\n\nlast!\nscrolled\n\nbottom");
  expect(copy.snapshot()).toBe(original.snapshot());
  expect(copy).toMatchObject({ cursorHidden: true, sgrMouse: true, cursorStyle: 5 });
});

test.each([
  ["the saved cursor", `${"\r\n".repeat(9)}two \x1b7\x1b[2Hbar`, "\x1b8here"],
  ["the colours behind a full-screen program", "$ \x1b[?1049h\x1b[44mvim", "\x1b[?1049lplain"],
])("a snapshot carries %s", (_, before, after) => {
  const [original, copy] = [new Screen(20, 6), new Screen(20, 6)];
  original.write(before);
  copy.write(original.snapshot(100));
  expect(copy.snapshot(100)).toBe(original.snapshot(100));
  for (const screen of [original, copy]) screen.write(after);
  expect(copy.snapshot(100)).toBe(original.snapshot(100));
});

test.each(["\x1b[38;2;1;2;3m", "\x1b]0;title\x07", "\x1b]8;;x\x1b\\", "\x1b(B", "\x1b[?2 q"])(
  "the sequence %j is held back until it is whole",
  (sequence) => {
    for (let cut = 1; cut < sequence.length; cut++) {
      const part = sequence.slice(0, cut);
      expect(splitUnfinished(`\x1b[mtext${part}`)).toEqual(["\x1b[mtext", part]);
    }
    expect(splitUnfinished(sequence)).toEqual([sequence, ""]);
  },
);

test("erasing up to the last cell clears the screen, and output goes on", () => {
  const screen = new Screen(4, 2);
  screen.write("top\x1b[2;4H\x1b[1J\x1b[Hok");
  expect(screen.text()).toBe("ok");
});

test("the prefix key takes the next key, and twice is itself", () => {
  expect(new KeyReader().read("a\x1d\x1b[5~b\x1d\x1d")).toMatchObject([
    { type: "typed", bytes: "a" },
    { type: "prefix" },
    { type: "command", key: "\x1b[5~" },
    { type: "typed", bytes: "b" },
    { type: "prefix" },
    { type: "typed", bytes: "\x1d" },
  ]);
});

test("a paste is never a command, even when its end spans two reads", () => {
  const keys = new KeyReader();
  expect(keys.read("\x1b[200~\x1dd\x1b[2")).toEqual([
    { type: "typed", bytes: "\x1b[200~\x1dd\x1b[2", continued: false },
  ]);
  expect(keys.read("01~\x1dd")).toEqual([
    { type: "typed", bytes: "01~", continued: true },
    { type: "prefix" },
    { type: "command", key: "d" },
  ]);
});

test("after any output, painting only the changed rows gives the same picture", () => {
  const pieces = [
    "text",
    "k",
    "汉",
    "\r\n",
    "\x1b[4h",
    "\x1b(0",
    "\x1b[2J",
    "\x1b[1J",
    "\x1b[K",
    "\x1b[L",
    "\x1b[M",
    "\x1b[S",
    "\x1b[T",
    "\x1bM",
    "\x1bc",
    "\x1b[2;4r",
    "\x1b[H",
    "\x1b[5;9H",
    "\x1b[?1049h",
    "\x1b[?1049l",
    "\x1b[3@",
    "\x1b[2P",
    "\x1b[4X",
  ];
  const rowsOf = ({ terminal }) => {
    const { active } = terminal.buffer;
    return [0, 1, 2, 3, 4].map((y) =>
      active
        .getLine(active.baseY + y)
        .translateToString()
        .trimEnd(),
    );
  };
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { size: "medium" }), (output) => {
      const [agent, real, painter] = [new Screen(12, 5), new Screen(12, 6), new Painter()];
      real.write(enterTerminal);
      for (const piece of output) {
        real.write(painter.echo(piece) ?? "");
        agent.write(piece);
        real.write(painter.paint(agent, "status", { cols: 12, rows: 6 }, true));
        expect(rowsOf(real)).toEqual(rowsOf(agent));
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("one character is echoed ahead of its paint, but only at a visible cursor with room after it", () => {
  const echoAfter = (shown, output) => {
    const [agent, painter] = [new Screen(12, 5), new Painter()];
    agent.write(shown);
    painter.paint(agent, "status", { cols: 12, rows: 6 }, true);
    return [painter.echo(output), painter.echo(output)];
  };
  expect(echoAfter("$ ", "k")).toEqual(["k", null]);
  for (const output of ["", "ok", "\x1b", "\x9b", "\n", "\u0301"])
    expect(echoAfter("$ ", output)).toEqual([null, null]);
  for (const shown of ["\x1b[?25l", "0123456789"])
    expect(echoAfter(shown, "k")).toEqual([null, null]);
});
