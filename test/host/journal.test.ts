import { expect, test } from "vitest";
import { Journal, sizeOf } from "../../src/host/process/journal.js";

const done = "\x1b]7501;state=done\x07";

function entriesOf(journal, after = 0) {
  const entries = [];
  for (let entry = journal.after(after); entry; entry = journal.after(entry.seq))
    entries.push(entry);
  return entries;
}

test("a flood pushes out old output, and keeps the hooks and statuses that were in it", () => {
  const journal = new Journal();
  journal.add({ type: "hook", payload: "reply" });
  journal.add({ type: "output", data: `text${done}more` });
  for (let n = 0; n < 10_000; n++) journal.add({ type: "output", data: "x".repeat(4000) });
  const entries = entriesOf(journal);
  expect(entries.slice(0, 2)).toMatchObject([
    { seq: 1, payload: "reply" },
    { seq: 2, data: done, cut: true },
  ]);
  expect(entries.at(-1).seq).toBe(10_002);
  expect(entries.reduce((size, entry) => size + sizeOf(entry), 0)).toBeLessThan(2.2 * 2 ** 20);
});

test("hooks alone cannot grow it without bound", () => {
  const journal = new Journal();
  for (let n = 0; n < 100; n++) journal.add({ type: "hook", payload: "x".repeat(2 ** 20) });
  expect(entriesOf(journal).length).toBeLessThanOrEqual(18);
  expect(entriesOf(journal).at(-1).seq).toBe(100);
});

test("what has been trimmed is gone, and the numbers go on", () => {
  const journal = new Journal();
  for (const data of "abc") journal.add({ type: "output", data });
  journal.trim(2);
  journal.add({ type: "exit", reason: "exited", code: 0 });
  expect(entriesOf(journal).map(({ seq }) => seq)).toEqual([3, 4]);
  expect(entriesOf(journal, 3).map(({ seq }) => seq)).toEqual([4]);
});
