import { readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite from "libsql";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Conversation } from "../../src/agents/conversation.js";
import { resolvePaths } from "../../src/platform/paths.js";
import { Backlog } from "../../src/store/backlog.js";
import { backUp } from "../../src/store/backup.js";
import { filesOf, logBytes } from "../../src/store/connection.js";
import { Seats } from "../../src/store/seats.js";
import { newCard } from "../../src/tasks/chain.js";
import { countingTurns } from "../support/loop-turns.js";
import { openStore } from "../support/store.js";

const seat = { workspace: "/here", agentId: "a" };
const megabyte = "word ".repeat(200_000);
const ids = (list) => list.map(({ id }) => id);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function open(file) {
  const store = openStore(file);
  const { database, history, cards } = store;
  const events = [];
  const conversation = new Conversation(
    seat,
    history,
    new Seats(database),
    new Backlog(database),
    (_, turn) => events.push(turn),
  );
  /** Stores a session, which becomes the current one, with a turn for each of `changes`. */
  function addSession(sessionId, changes, where = seat) {
    history.makeCurrent({ id: sessionId, ...where, nativeId: null, createdAt: 1 });
    const turns = changes.map((change, index) => ({
      ...conversation.createTurn("asked", `prompt ${index}`, `${sessionId}-${index}`),
      ...{ sessionId, status: "done", reply: "reply", startedAt: 1, endedAt: 2, ...change },
    }));
    for (const turn of turns) history.saveTurn(turn);
    return turns;
  }
  function addCard(id, taskId, prompt) {
    const card = newCard({ ...seat, from: "user", to: "a", prompt }, { maxTurns: 5, taskId }, id);
    cards.save([{ ...card, status: "done", reply: prompt, endedAt: 2 }]);
  }
  const finishDeletions = () =>
    history.deletions.finish(async (tasks) => {
      for (const task of tasks) await cards.erase(task);
    });
  const filesHold = (text) => filesOf(store.file).some((path) => readFileSync(path).includes(text));
  const count = (table) => database.all(`SELECT count(*) AS rows FROM ${table}`)[0].rows;
  return { ...store, conversation, events, addSession, addCard, finishDeletions, filesHold, count };
}

describe("a step", () => {
  const [running, done] = ["running", "done"].map((status) => (id) => ({ id, title: id, status }));

  test("is stored without its turn, and published with it", async () => {
    const { file, database, history, conversation, events } = open();
    const turn = conversation.createTurn("asked", megabyte);
    conversation.save(turn);
    await database.emptyLog();
    conversation.updateStep(turn, running("one"), 1);
    conversation.updateStep(turn, running("two"), 2);
    conversation.updateStep(turn, done("one"), 3);

    expect(statSync(`${file}-wal`).size).toBeLessThan(megabyte.length / 20);
    expect(turn.steps).toEqual([
      { ...done("one"), startedAt: 1, endedAt: 3 },
      { ...running("two"), startedAt: 2, endedAt: null },
    ]);
    expect(history.turn(turn.id)).toEqual(turn);
    expect(events.map(({ steps }) => steps.length)).toEqual([0, 1, 2, 2]);
    expect(events.at(-1)).toEqual(turn);
  });

  test.each([1, 2, 3, 4, 5])(
    "or an end that the next service stores again changes nothing, after %s",
    (stored) => {
      const signals = [
        (conversation, turn) => conversation.updateStep(turn, running("one"), 1),
        (conversation, turn) => conversation.updateStep(turn, done("one"), 2),
        (conversation, turn) => conversation.update(turn, { message: "waiting" }),
        (conversation, turn) => conversation.updateStep(turn, done("two"), 3),
        (conversation, turn) => conversation.update(turn, { status: "done", endedAt: 4 }),
      ];
      const first = open();
      const turn = first.conversation.createTurn("asked", "prompt");
      first.conversation.save(turn);
      for (const signal of signals.slice(0, stored)) signal(first.conversation, turn);
      first.database.close();

      const { conversation, history, count } = open(first.file);
      const again = conversation.storedTurn(turn.id);
      for (const signal of signals) signal(conversation, again);
      expect(history.turn(turn.id)).toMatchObject({
        status: "done",
        steps: [
          { ...done("one"), startedAt: 1, endedAt: 2 },
          { ...done("two"), startedAt: 3, endedAt: 3 },
        ],
      });
      expect(count("steps")).toBe(0);
    },
  );

  test("of a turn that has no row yet stores the turn", () => {
    const { history, conversation } = open();
    conversation.open();
    const turn = conversation.createTurn("typed", "");
    conversation.updateStep(turn, running("one"), 1);
    expect(history.turn(turn.id)).toEqual(turn);
  });
});

describe("reading", () => {
  test("takes a slice for each few hundred turns, and for each long one", async () => {
    const { database, history, addSession } = open();
    const turns = addSession("s", [
      ...times(1000, () => ({})),
      ...times(3, () => ({ reply: megabyte })),
    ]);
    const all = vi.spyOn(database, "all");
    const { result, turns: slices } = await countingTurns(() => history.read("s"));
    expect(result.turns).toEqual(turns);
    const pages = all.mock.results.map(({ value }) => value).filter(([row]) => row?.prompt);
    expect(pages.map(({ length }) => length)).toEqual([1, 1, 1, 400, 400, 200]);
    expect(slices).toBeGreaterThanOrEqual(pages.length);
  });

  test("goes back through a session in pages", async () => {
    const { history, addSession } = open();
    addSession(
      "s",
      times(5, () => ({})),
    );
    const page = async (span) => {
      const { turns, earlier } = await history.read("s", span);
      return [ids(turns), earlier];
    };
    expect(await page({ last: 2 })).toEqual([["s-3", "s-4"], 3]);
    expect(await page({ last: 2, before: "s-3" })).toEqual([["s-1", "s-2"], 1]);
    expect(await page({ last: 2, before: "s-1" })).toEqual([["s-0"], 0]);
    await expect(page({ before: "other" })).rejects.toThrow("No turn");
  });

  test("lists more sessions than one slice holds, and recalls prompts across them", async () => {
    const { history, addSession } = open();
    const added = times(120, (index) =>
      addSession(`s${index}.`, [
        { prompt: `own ${index}` },
        { prompt: "again" },
        { origin: "delegated" },
      ]),
    );
    const sessions = await history.sessions("/here", "a");
    expect(ids(sessions)).toEqual(added.map(([turn]) => turn.sessionId).reverse());
    expect(sessions[0]).toMatchObject({ turns: 3, title: "own 119" });
    expect(await history.distinctPrompts(seat, 3)).toEqual(["again", "own 119", "own 118"]);
  });

  test("finds text in short turns by the index, and in long ones without it", async () => {
    const { database, history, addSession } = open();
    const phrase = "a phrase that is longer than the index is asked for: ";
    addSession("s", [
      { reply: `${phrase}NEEDLE 登录` },
      { reply: `${megabyte}${phrase}Needle 登录` },
      { reply: `${phrase}other` },
      { reply: megabyte },
      ...times(500, () => ({ reply: "common" })),
    ]);
    addSession("far", [{ reply: "needle 登录" }], { ...seat, workspace: "/there" });
    const found = async (text) =>
      (await history.search(text, "/here", 1000)).map(({ turnId }) => turnId);
    for (const text of ["needle", "登录", `${phrase}needle`])
      expect(await found(text)).toEqual(["s-1", "s-0"]);
    expect(await found("common")).toEqual(times(500, (index) => `s-${503 - index}`));
    expect(database.all("SELECT rowid FROM turn_text('word')")).toEqual([]);
  });

  test("finds the text as it is first, then its words anywhere, and goes on after any hit", async () => {
    const { history, addSession } = open();
    addSession("s", [
      { reply: "a race condition, 登录 错误" },
      { prompt: "which Condition? 错误", reply: `${"😀".repeat(99)}a RACE, 登录` },
      { reply: `condition 错误${megabyte}race 登录` },
      { reply: "a race alone, 登录" },
      { reply: "the Race Condition, 登录 错误" },
    ]);
    const turnsOf = (hits) => hits.map(({ turnId }) => turnId);
    const expected = ["s-4", "s-0", "s-2", "s-1"];
    for (const text of ["race condition", "登录 错误"]) {
      expect(turnsOf(await history.search(text, null, 9))).toEqual(expected);
      for (const [index, after] of expected.entries())
        expect(turnsOf(await history.search(text, null, 9, after))).toEqual(
          expected.slice(index + 1),
        );
    }
    const mixed = await history.search("错误\u3000race", null, 9);
    expect(turnsOf(mixed)).toEqual(["s-4", "s-2", "s-1", "s-0"]);
    expect(mixed[2].excerpt).toMatch(/^which Condition\? 错误 (😀)+ … (😀)+a RACE, 登录$/);
    expect(await history.search("race OR nothing", null, 9)).toEqual([]);
    await expect(history.search("race", null, 9, "gone")).rejects.toThrow("No turn");
  });

  test("takes a Greek word's last sigma for any other", async () => {
    const { history, addSession } = open();
    addSession("s", [{ reply: "ΟΔΥΣΣΕΥΣ" }, { reply: `${megabyte}ΟΔΥΣΣΕΥΣ` }]);
    for (const text of ["ΟΔΥΣ", "οδυσσευσ"])
      expect(await history.search(text, null, 9)).toHaveLength(2);
  });

  test("finds a turn however far back it is", async () => {
    const { database, history, addSession } = open();
    addSession("old", [{ reply: "needle" }]);
    database.run(`INSERT INTO turns (number, id, sessionId, origin, prompt, status, steps, createdAt)
      VALUES (10003, 'new', 'old', 'asked', 'needle', 'done', '[]', 1)`);
    expect(await history.search("needle", null, 9)).toMatchObject([
      { turnId: "new" },
      { turnId: "old-0" },
    ]);
  });
});

describe("a deletion", () => {
  function withSecrets() {
    const store = open();
    store.addSession(
      "doomed",
      times(300, () => ({ prompt: "qzx".repeat(400) })),
    );
    store.addCard("doomed-299", "task", "qzx");
    store.addCard("elsewhere", "task", "qzx");
    store.addSession("kept", [{}]);
    return store;
  }

  test("is whole to every reader at once, and takes a few rows a slice", async () => {
    const { history, cards, count, finishDeletions, filesHold } = withSecrets();
    expect(filesHold("qzx")).toBe(true);
    const reading = history.read("doomed");
    history.deletions.hideSession("doomed");
    await expect(reading).rejects.toThrow("No session");
    expect(ids(await history.sessions(null, null))).toEqual(["kept"]);
    expect([await history.search("qzx", null, 9), await history.search("q", null, 9)]).toEqual([
      [],
      [],
    ]);
    expect(await cards.fill(cards.ofTask("task"))).toMatchObject(
      times(2, () => ({ title: "(deleted)", prompt: "", reply: null })),
    );

    const left = [count("turns")];
    await countingTurns(finishDeletions, () => {
      left.push(count("turns"));
      expect([history.turn("doomed-299"), cards.get("elsewhere").prompt]).toEqual([undefined, ""]);
    });
    expect(Math.max(...left.slice(1).map((rows, index) => left[index] - rows))).toBeLessThan(20);
    expect(["turns", "sessions", "deleted_sessions"].map(count)).toEqual([1, 1, 0]);
    expect(filesHold("qzx")).toBe(false);
  });

  test.each([
    ["before it has begun", () => true],
    ["among the turns", ({ count }) => count("turns") < 150],
    ["in the search index", ({ count }) => count("turns") === 1],
  ])("that is cut short %s is finished by the next service", async (_, isTime) => {
    const first = withSecrets();
    first.history.deletions.hideSession("doomed");
    let isOpen = true;
    const cutShort = countingTurns(first.finishDeletions, () => {
      if (!isOpen || !isTime(first)) return;
      isOpen = false;
      first.database.close();
    });
    await expect(cutShort).rejects.toThrow("The service ended first");

    const { history, finishDeletions, filesHold, count } = open(first.file);
    expect(ids(await history.sessions(null, null))).toEqual(["kept"]);
    expect(filesHold("qzx")).toBe(true);
    await finishDeletions();
    expect([filesHold("qzx"), count("deleted_sessions")]).toEqual([false, 0]);
  });

  test("that is under way leaves nothing in a backup", async () => {
    const { file, history, cards, addCard } = withSecrets();
    addCard("whole", "another", "qzx");
    history.deletions.hideSession("doomed");
    cards.hide("another");
    const saved = `${file}.saved`;
    backUp(resolvePaths(dirname(file)), saved);
    expect(readFileSync(saved).includes("qzx")).toBe(false);
    const copy = open(saved);
    expect(["turns", "sessions", "cards"].map(copy.count)).toEqual([1, 1, 2]);
    expect(await copy.history.search("reply", null, 9)).toMatchObject([{ turnId: "kept-0" }]);
  });

  test("of the current session spares the turns that come after it", async () => {
    const { history, addSession, finishDeletions } = open();
    const [turn] = addSession(
      "s",
      times(200, () => ({})),
    );
    history.deletions.hideSession("s");
    expect([history.lastReply("s"), history.lastPrompts("s", 3, 99)]).toEqual([undefined, []]);
    const added = [];
    await countingTurns(finishDeletions, () => {
      if (added.length >= 20) return;
      added.push(`later-${added.length}`);
      history.saveTurn({ ...turn, id: added.at(-1) });
    });
    expect(added.length).toBeGreaterThan(4);
    expect(ids((await history.read("s")).turns)).toEqual(added);
  });

  test("gives no waiting prompt back to its draft", () => {
    const { database, history, addSession } = open();
    addSession("s", [{ status: "queued", startedAt: null, endedAt: null }]);
    history.deletions.hideSession("s");
    const seats = new Seats(database);
    history.closeUnfinished(seats, []);
    expect(seats.draft(seat)).toBe("");
  });

  test("of a task hides it at once, and spares a new task with its id", async () => {
    const { cards, addCard, finishDeletions, filesHold } = open();
    for (let index = 0; index < 250; index++) addCard(`old-${index}`, "task", "qzx");
    cards.hide("task");
    expect(() => cards.findTask("task")).toThrow("No task");
    addCard("new", "task", "prompt");
    await finishDeletions();
    expect([ids(cards.ofTask("task")), filesHold("qzx")]).toEqual([["new"], false]);
  });

  test("lets the event loop turn while a backup holds the log", async () => {
    const { file, history, finishDeletions, filesHold, count } = withSecrets();
    const reader = new Sqlite(file);
    onTestFinished(() => reader.close());
    reader.exec("BEGIN; SELECT count(*) FROM turns");
    history.deletions.hideSession("doomed");
    const emptying = vi.spyOn(history.database, "emptyLog");
    const finished = finishDeletions();
    await expect.poll(() => emptying.mock.calls.length).toBe(1);
    expect(count("deleted_sessions")).toBe(1);
    reader.exec("COMMIT");
    await finished;
    expect(filesHold("qzx")).toBe(false);
  });
});

test("the log is moved into the database in the background, and raises no alarm", async () => {
  const { file, database, addSession } = open();
  addSession(
    "s",
    times(6, () => ({ reply: megabyte })),
  );
  expect(statSync(`${file}-wal`).size).toBeGreaterThan(logBytes);
  await database.nextWritingSlice();
  expect(statSync(file).size).toBeGreaterThan(logBytes / 2);
  await expect
    .poll(() => {
      database.run("INSERT INTO mail VALUES (hex(randomblob(8)), 'in')");
      return statSync(`${file}-wal`).size;
    })
    .toBeLessThanOrEqual(logBytes);
  expect(database.notice).toBeNull();
});

test("the search index is merged between writes", async () => {
  const { database, addSession } = open();
  const segments = () => database.all("SELECT DISTINCT segid FROM turn_text_idx").length;
  addSession(
    "s",
    times(100, () => ({})),
  );
  expect(segments()).toBe(100);
  await expect.poll(segments).toBeLessThan(4);
});
