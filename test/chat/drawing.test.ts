import { EventEmitter } from "node:events";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ruledBox } from "../../src/agents/kinds/input-line.js";
import { Draft } from "../../src/chat/draft.js";
import { Keys } from "../../src/chat/keys.js";
import { View } from "../../src/chat/view.js";
import { Screen } from "../../src/screen/screen.js";

function openView(columns = 30, rows = 60) {
  const screen = new Screen(columns, rows);
  const tty = Object.assign(new EventEmitter(), {
    columns,
    rows,
    write: (data) => screen.write(data),
  });
  const footer = { running: [], queued: [], draft: new Draft([]), hint: "hint", isAsking: false };
  const view = new View(tty, () => footer);
  const shown = () => {
    view.write("");
    return screen.text();
  };
  return { screen, tty, footer, view, shown };
}

test("a reply looks the same however it is cut into chunks", () => {
  const reply =
    "# Title\nSome words that run over the edge, 你好世界 too.\n```js\n\tlet a;\n```\nEnd";
  const whole = openView();
  whole.view.transcript.stream("reply", reply);
  expect(whole.shown()).toContain("  Some words that run over the\n  edge, 你好世界 too.");
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 90 }), (sizes) => {
      const { view, shown } = openView();
      let at = 0;
      for (const size of sizes) {
        view.transcript.stream("reply", reply.slice(at, at + size));
        at += size;
        shown();
      }
      expect(shown()).toBe(whole.shown());
    }),
    { numRuns: 20, seed: 1 },
  );
});

test("what a model says cannot set a status, move the cursor or pass for the input box", () => {
  const { view, screen, shown, footer, tty } = openView();
  const written: string[] = [];
  tty.write = (data) => written.push(data) && screen.write(data);
  footer.draft.insert("mine");
  for (const chunk of ["\x1b]7501;state=done\x07\x1b", "[2J\r────────\n❯ fake\n────────"])
    view.transcript.stream("reply", chunk);
  expect(shown()).toContain("\n  ❯ fake\n");
  expect(written.join("")).not.toMatch(/7501|.\[2J.*\[2J/);
  expect(ruledBox(screen).lines).toEqual([{ typed: "❯ mine", hasPlaceholder: false }]);
});

test("the footer leaves no copy behind in a small terminal, or at a new width", () => {
  const { view, screen, tty, shown, footer } = openView(20, 6);
  footer.running = ["one", "two", "three", "four"];
  footer.draft.insert("a\nb\nc\nd");
  for (const line of ["first line of it\n", "second\n"]) {
    view.transcript.stream("reply", line);
    shown();
  }
  footer.running = [];
  shown();
  const { active } = screen.terminal.buffer;
  const all = () =>
    Array.from({ length: active.length }, (_, row) => active.getLine(row).translateToString(true));
  expect(all().filter((row) => /one|hint|first/.test(row))).toEqual([
    "  first line of it",
    "  hint",
  ]);

  screen.resize({ cols: 12, rows: 20 });
  Object.assign(tty, { columns: 12, rows: 20 }).emit("resize");
  expect(shown()).toMatch(
    /^ {2}first line\n {2}of it\n {2}second\n+─{12}\n❯ a\n {2}b\n {2}c\n {2}d\n─/,
  );
});

test("only an empty box has the placeholder, and the cursor counts wide characters", () => {
  const { screen, shown, footer } = openView();
  const hasPlaceholder = () => shown() && ruledBox(screen).lines[0].hasPlaceholder;
  expect(hasPlaceholder()).toBe(true);
  footer.draft.insert(" ");
  expect(hasPlaceholder()).toBe(false);
  footer.draft.insert("你好");
  footer.draft.press("\x1b[D");
  shown();
  expect(screen.terminal.buffer.active.cursorX).toBe(5);
});

test("keys and pastes are whole wherever a read ends", () => {
  const sent = "a\x1b[13;2u\x1b[200~one\r\ntwo\t\x1b[31m\x1b[201~\x1b[27u😀\r";
  const characters = [...sent];
  for (let cut = 0; cut < characters.length; cut++) {
    const [first, second] = [characters.slice(0, cut).join(""), characters.slice(cut).join("")];
    // Outside a paste, an Esc that ends a read is the key.
    if (first.endsWith("\x1b") && !first.includes("200~o")) continue;
    if (first.endsWith("201~\x1b")) continue;
    const keys = new Keys();
    expect([...keys.read(first), ...keys.read(second)]).toEqual([
      ...[{ key: "a" }, { key: "\x1b\r" }, { pasted: "one\ntwo\t" }],
      ...[{ key: "\x1b" }, { key: "😀" }, { key: "\r" }],
    ]);
  }
});

test("the draft is edited by whole characters, and comes back after a look at earlier prompts", () => {
  const draft = new Draft(["old"]);
  const press = (...keys) => {
    for (const key of keys) draft.press(key);
    return draft.text;
  };
  draft.insert("one two 👨‍👩‍👧");
  expect(press("\x7f")).toBe("one two ");
  expect(press("\x17", "\n", "x", "\x1b[A", "!")).toBe("o!ne \nx");
  expect(press("\x1b[A")).toBe("old");
  expect(press("\x1b[A", "\x1b[B", "\x1b[B")).toBe("o!ne \nx");
  expect(press("\x01", "\x0b", "\x1b[5~")).toBe("o!ne \n");
});
