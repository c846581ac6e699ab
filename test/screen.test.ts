import { expect, test } from "vitest";
import { KeyReader } from "../src/frontends/terminal/keys.js";
import { Screen } from "../src/screen/screen.js";
import { splitUnfinished } from "../src/screen/sequences.js";

test("a snapshot carries the scroll region, so later output lands in the same place", () => {
  const [original, copy] = [new Screen(20, 6), new Screen(20, 6)];
  original.write("top\x1b[6Hbottom\x1b[2;4r\x1b[4Hlast\x1b[?25l\x1b[?1000h\x1b[?1006h\x1b[5 q");
  copy.write(original.snapshot());
  for (const screen of [original, copy]) screen.write("!\r\nscrolled");
  expect(copy.text()).toBe("top\n\nlast!\nscrolled\n\nbottom");
  expect(copy.snapshot()).toBe(original.snapshot());
  expect(copy).toMatchObject({ cursorHidden: true, sgrMouse: true, cursorStyle: 5 });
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
