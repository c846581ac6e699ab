import fc from "fast-check";
import { expect, test } from "vitest";
import { handOffBars } from "../../src/frontends/terminal/hand-off.js";
import { KeyReader } from "../../src/frontends/terminal/key-reader.js";
import { Menu } from "../../src/frontends/terminal/menu.js";
import { Painter } from "../../src/frontends/terminal/painter.js";
import { LivePicture } from "../../src/frontends/terminal/picture.js";
import { statusLine } from "../../src/frontends/terminal/status-line.js";
import { Screen } from "../../src/screen/screen.js";
import { printable } from "../../src/screen/sequences.js";
import { widthOf } from "../../src/screen/widths.js";
import { wrap } from "../../src/screen/wrap.js";
import { cellsOf, outputs } from "../support/outputs.js";

test("the prefix key takes the next key, and twice is itself", () => {
  expect(new KeyReader().read("a\x1d\x1b[5~b\x1d\x1d")).toEqual([
    { type: "keys", keys: ["a"] },
    { type: "prefix" },
    { type: "command", key: "\x1b[5~" },
    { type: "keys", keys: ["b"] },
    { type: "prefix" },
    { type: "keys", keys: ["\x1d"] },
  ]);
});

test.each([
  ["Num Lock", "\x1b[93;133u\x1b[100;129u"],
  ["a Russian layout", "\x1b[1098::93;5ud"],
  ["every key reported", "\x1b[93;5u\x1b[93;5:3u\x1b[57442;1:3u\x1b[100;;100u"],
  ["modifyOtherKeys", "\x1b[27;5;93~d"],
])("the prefix is known with %s", (_, bytes) => {
  expect(new KeyReader().read(bytes).at(-1)).toEqual({ type: "command", key: "d" });
});

test.each([
  ["\x1bOP", "\x1b[P"],
  ["\x1bOR", "\x1b[13~"],
  ["\x1bOS", "\x1b[1;129S"],
  ["\x1f", "\x1b[47;5u"],
  ["\x1e", "\x1b[54;5u"],
])("the prefix %j is known as %j", (prefix, bytes) => {
  expect(Object.assign(new KeyReader(), { prefix }).read(bytes)).toEqual([{ type: "prefix" }]);
});

test("wherever a read ends, a paste is no command and an answer is no typing", () => {
  const bytes = "a\x1b[200~\x1dd\x1b[201~\x1b]11;rgb:0/0/0\x1b\\\x1b[<0;3;4M\x1b[?1;2cb\x1dd";
  for (let cut = 1; cut < bytes.length; cut++) {
    const reader = new KeyReader();
    const inputs = [...reader.read(bytes.slice(0, cut)), ...reader.read(bytes.slice(cut))];
    const types = inputs.filter(({ continued }) => !continued).map(({ type }) => type);
    expect(types.join(" ")).toBe("keys paste answer mouse answer keys prefix command");
    expect(inputs.map((input) => input.bytes ?? "").join("")).toBe("\x1b[200~\x1dd\x1b[201~");
  }
  expect(new KeyReader().read("\x1b")).toEqual([{ type: "keys", keys: ["\x1b"] }]);
});

test("after any output, painting only what changed gives the same picture", () => {
  const size = { cols: 12, rows: 5 };
  fc.assert(
    fc.property(outputs, (output) => {
      const [agent, real, painter] = [new Screen(12, 5), new Screen(12, 6), new Painter()];
      const live = new LivePicture(agent);
      for (const piece of output) {
        if (painter.echoes(piece)) real.write(piece);
        agent.write(piece);
        const { rows, cursor } = live.draw(size);
        real.write(
          painter.paint({ rows, status: "status", cursor: { ...cursor, echoes: true } }, size),
        );
        expect(cellsOf(real).slice(0, 5)).toEqual(cellsOf(agent));
        expect(real.text(0).endsWith("status")).toBe(true);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("one character is echoed ahead of its paint, but only at a visible cursor with room after it", () => {
  const echoes = (cursor, output) => {
    const painter = new Painter();
    const frame = {
      rows: [],
      status: "",
      cursor: { x: 2, y: 0, shown: true, echoes: true, ...cursor },
    };
    painter.paint(frame, { cols: 12, rows: 5 });
    return [painter.echoes(output), painter.echoes(output)];
  };
  expect(echoes({}, "k")).toEqual([true, false]);
  for (const output of ["", "ok", "\x1b", "\x9b", "\n", "\u0301"])
    expect(echoes({}, output)[0]).toBe(false);
  for (const cursor of [{ shown: false }, { x: 10 }]) expect(echoes(cursor, "k")[0]).toBe(false);
});

const names = [
  "Claude Code",
  "Codex",
  "很长的名字".repeat(9),
  "Pi \x1b[31m",
  "bash",
  "🪄",
  "seven",
];
const state = {
  workspace: "/work/项目",
  agents: names.map((name, at) => ({ id: `${at}`, name, state: at === 1 ? "working" : "idle" })),
  panel: { sidebar: false },
  input: { backend: "none", reason: "no display" },
  configProblems: [],
};

test.each([null, "a notice", "长".repeat(200)])(
  "the status line is as wide as the terminal, with %s",
  (notice) => {
    for (let cols = 2; cols <= 200; cols++) {
      for (const shownAgent of ["0", "2", "6"]) {
        const line = statusLine({ state, shownAgent, isPinned: false, notice }, cols);
        const text = printable(line.text);
        expect([widthOf(text), line.text.includes("\x1b[31m")]).toEqual([cols, false]);
        if (cols >= 40) expect(text).toContain(`[${Number(shownAgent) + 1} `);
        if (cols >= 60 && !notice?.includes("长")) expect(text).toMatch(/ 项目 $/);
      }
    }
  },
);

test("what is being typed in the status line stays in view", () => {
  const agents = [{ id: "0", name: "a rather long name for an agent" }, ...state.agents.slice(1)];
  const notice = `open folder: ${"~/long/".repeat(500)}项目/e\u0301nd▏`;
  for (let cols = 40; cols <= 100; cols++) {
    const status = { state: { ...state, agents }, shownAgent: "0", isPinned: false, notice };
    const text = printable(statusLine(status, cols).text);
    expect([widthOf(text), text]).toEqual([
      cols,
      expect.stringMatching(/^\[1 a rather.*│ ….*\/项目\/e\u0301nd▏/),
    ]);
  }
});

test("at 78 columns it is cut with a mark, and names the project and who is working", () => {
  const agents = [0, 1, 4].map((at) => state.agents[at]);
  const line = statusLine(
    { state: { ...state, agents }, shownAgent: "0", isPinned: false, notice: null },
    78,
  );
  expect(printable(line.text)).toBe(
    "[1 Claude Code]  2 Codex ◐ 3 bash   │ Ctrl-] ? keys · hook off: no disp… 项目 ",
  );
  expect([0, 17, 27].map((x) => line.targetAt(x).agent)).toEqual(["0", "1", "4"]);
});

test("of 20 agents, those out of sight still show their news, and the menu reaches each", () => {
  const agents = Array.from({ length: 20 }, (_, at) => ({ id: `${at}`, name: `Codex ${at}` }));
  Object.assign(agents[0], { unseen: true });
  Object.assign(agents[1], { unseen: true, failed: true });
  Object.assign(agents[19], { state: "blocked" });
  const many = { ...state, agents, attention: [{ workspace: "/other", reason: "replied" }] };
  const line = statusLine({ state: many, shownAgent: "9", isPinned: false, notice: null }, 80);
  expect(printable(line.text)).toMatch(/^‹✗.*\[10 Codex 9\].*›! │ .* • 1 elsewhere · 项目 $/);

  const chosen = [];
  const menu = new Menu(
    () => many,
    "0",
    (id) => chosen.push(id),
  );
  menu.press("\x1b[A");
  const text = menu.bars({ cols: 80, rows: 23 }).map((bar) => printable(bar.text));
  expect(text.join("\n")).toMatch(/20 of 20.*› 20 Codex 19 +needs you.*any action/s);
  agents.splice(3, 1);
  menu.press("\r");
  expect(chosen).toEqual(["19"]);
});

test("wrapping loses no character, splits none, and keeps to its width", () => {
  const parts = fc.constantFrom(
    "a",
    " ",
    "word ",
    "字",
    "👩‍👩‍👧",
    "e\u0301",
    "🇯🇵",
    "长".repeat(1100),
  );
  const characters = (text) => [...new Intl.Segmenter().segment(text)].length;
  fc.assert(
    fc.property(fc.array(parts), fc.integer({ min: 2, max: 30 }), (pieces, cols) => {
      const rows = wrap(pieces.join(""), cols);
      expect(rows.join("")).toBe(pieces.join(""));
      expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(cols);
      expect(characters(rows.join("\n")) - rows.length + 1).toBe(characters(pieces.join("")));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("a hand-off is shown whole", () => {
  const handOff = `The user was asking Codex: ${"why the 缓存 is slow ".repeat(8)}end`;
  const bars = handOffBars({ agents: [{ id: "a", handOff }] }, "a", { cols: 80, rows: 23 });
  expect(
    bars
      .slice(1)
      .map(({ text }) => printable(text))
      .join("")
      .replaceAll(" ", ""),
  ).toBe(handOff.replaceAll(" ", ""));
});
