import { expect, test } from "vitest";
import { Follower } from "../../src/client/follower.js";

const state = { epoch: "a", seq: 0, workspace: "/w", activeAgent: "0", agents: [] };
const switched = (seq, more = {}) => ({
  topic: "agent.switched",
  epoch: "a",
  seq,
  workspace: "/w",
  payload: { to: `${seq}` },
  ...more,
});

async function follow(events, missed) {
  const seen = [];
  const follower = new Follower(
    state,
    (now, event) => seen.push(`${event ? event.seq : "whole"}→${now.activeAgent}`),
    async () => missed,
  );
  await Promise.all(events.map((event) => follower.receive(event)));
  return seen.slice(1);
}

test("a gap is filled in order, and nothing is delivered twice", async () => {
  const missed = { events: [2, 3, 4, 5].map((seq) => switched(seq)) };
  const live = [1, 4, 5, 6].map((seq) => switched(seq));
  expect(await follow(live, missed)).toEqual(["1→1", "2→2", "3→3", "4→4", "5→5", "6→6"]);
});

test("on the way to another workspace, no event is skipped or delivered twice", async () => {
  const seen = [];
  const events = [1, 2, 3].map((seq) => switched(seq, { workspace: seq === 3 ? "/next" : "/w" }));
  const follower = new Follower(
    state,
    (now, event) => seen.push(`${event?.seq ?? "whole"} ${now.workspace} ${now.activeAgent}`),
    async () => ({ events }),
  );
  await follower.catchUp("/next", async () => ({ ...state, workspace: "/next", seq: 2 }));
  for (const event of events) await follower.receive(event);
  expect(seen.slice(1)).toEqual(["1 /w 1", "2 /w 2", "whole /next 0", "3 /next 3"]);
});

test("a new epoch starts over from a snapshot", async () => {
  const snapshot = { ...state, epoch: "b", seq: 1, activeAgent: "fresh" };
  const live = [1, 2].map((seq) => switched(seq, { epoch: "b" }));
  expect(await follow(live, { snapshot })).toEqual(["whole→fresh", "2→2"]);
});

test("another workspace's events leave this one's state alone", async () => {
  expect(await follow([switched(1, { workspace: "/other" }), switched(2)])).toEqual(["1→0", "2→2"]);
});
