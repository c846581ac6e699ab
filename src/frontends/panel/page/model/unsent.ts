// Why prompts have come back to their drafts.
import { effect, signal, untracked } from "@preact/signals";
import type { Turn } from "../../../../client/index.js";
import { limits } from "../../../../protocol/limits.js";
import { isUnsent } from "../../../../protocol/unsent.js";
import { era, events, ignoreFailure, isHere, request, state } from "./connection.js";
import { draftOf } from "./drafts.js";
import { alarm } from "./notices.js";
import { route } from "./route.js";
import { keyOf, type Seat, seatOf } from "./seat.js";

/** By seat, the turns that ended unsent since the user's last prompt. */
const unsent = signal(new Map<string, Turn[]>());

/** The reasons, for as long as those prompts are in the box. */
export function whyUnsent(seat: Seat): string[] {
  const draft = draftOf(seat);
  const turns = unsent.value.get(keyOf(seat))?.filter(({ prompt }) => draft.includes(prompt)) ?? [];
  return [...new Set(turns.flatMap(({ message }) => message ?? []))];
}

function note(seat: Seat, turns: Turn[]): void {
  let kept = unsent.peek().get(keyOf(seat)) ?? [];
  for (const turn of turns.filter(({ origin }) => origin !== "delegated")) {
    kept = kept.filter(({ id, endedAt }) => id !== turn.id && (endedAt ?? 0) >= turn.createdAt);
    if (isUnsent(turn)) kept.push(turn);
  }
  unsent.value = new Map(unsent.peek()).set(keyOf(seat), kept);
}

events.on((event) => {
  if (event.topic !== "turn.changed" || !isHere(event)) return;
  const { agentId = "", payload: turn } = event;
  note(seatOf(agentId), [turn]);
  const inView = route.peek().view === "terminal" && state.peek()?.activeAgent === agentId;
  const fits = turn.prompt.length + draftOf(seatOf(agentId)).length < limits.promptBytes;
  if (isUnsent(turn) && !(inView && fits && turn.origin === "asked"))
    alarm(`${agentId}: ${turn.message}`);
});

// The end of a session is fetched only where there is a draft to explain.
effect(() => {
  if (!era.value) return;
  untracked(() => {
    for (const { id, sessionId } of state.value?.agents ?? []) {
      const seat = seatOf(id);
      if (draftOf(seat) === "") continue;
      request("history.get", { session: sessionId, last: 2 * limits.queuedPrompts }).then(
        ({ turns }) => note(seat, turns),
        ignoreFailure,
      );
    }
  });
});
