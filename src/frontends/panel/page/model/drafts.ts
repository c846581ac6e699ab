// The service keeps the drafts, so that a gesture can submit one. Text that it has not confirmed is
// kept here, through an outage, a lost link or a reload, and sent again.
import { effect, signal, untracked } from "@preact/signals";
import { limits } from "../../../../protocol/limits.js";
import { unlinkedAt } from "../../../../protocol/reach.js";
import { cutOff, era, events, isUnanswered, request, state } from "./connection.js";
import { type Change, type Edit, hear, joined, resume } from "./draft-edit.js";
import { alarm, notice } from "./notices.js";
import { keyOf, type Seat, seatOf } from "./seat.js";
import { isTooLong, tooLong } from "./sizes.js";

const storageKey = "drafts";
/** By seat. */
const edits = signal(new Map<string, Edit>(JSON.parse(sessionStorage.getItem(storageKey) ?? "[]")));
let outlastsReload = true;

export function draftOf(seat: Seat): string {
  return editOf(seat).text;
}

export function editOf(seat: Seat): Edit {
  const text = storedDraft(seat);
  return edits.value.get(keyOf(seat)) ?? { text, base: text, awaited: [] };
}

export function setDraft(seat: Seat, text: string): void {
  const problem = text.length > limits.promptBytes ? tooLong(text) : undefined;
  const edit = { ...editOf(seat), text, problem };
  if (cutOff.peek()) {
    keep(seat, edit);
    return;
  }
  // Left with the shorter text from before, the service would submit that at a gesture.
  const change = { id: crypto.randomUUID(), text: problem ? "" : text };
  keep(seat, { ...edit, awaited: [...edit.awaited, change] });
  request("draft.set", { ...seat, text: change.text }).catch((error: Error) => {
    if (isUnanswered(error) || !withdraw(seat, change)) return;
    keep(seat, { ...editOf(seat), problem: error.message });
  });
}

/** The box empties at once, and gets the text back if the service does not take it. */
export function submitDraft(seat: Seat): void {
  if (cutOff.peek()) {
    alarm(`Not sent: ${cutOff.peek()}. The prompt stays in the box.`);
    return;
  }
  if (isTooLong(draftOf(seat))) {
    alarm(`Not sent. ${tooLong(draftOf(seat))}`);
    return;
  }
  // It may tell of an earlier try at this prompt.
  if (notice.peek()?.lasting) notice.value = null;
  const prompt = draftOf(seat);
  const change = { id: crypto.randomUUID(), text: "", prompt };
  const { base, awaited } = editOf(seat);
  keep(seat, { text: "", base, awaited: [...awaited, change] });
  request("draft.submit", { ...seat, text: prompt }).then(
    () => {
      const edit = editOf(seat);
      const taken = { id: change.id, text: "" };
      keep(seat, { ...edit, awaited: edit.awaited.map((one) => (one === change ? taken : one)) });
    },
    (error: Error) => {
      // Whether it arrived shows only at the next connection.
      if (isUnanswered(error) || !withdraw(seat, change)) return;
      setDraft(seat, joined(prompt, draftOf(seat)));
      alarm(error.message);
    },
  );
}

function storedDraft({ workspace, agent }: Seat): string {
  const drafts = state.value?.workspace === workspace ? state.value.drafts : {};
  return new Map(Object.entries(drafts)).get(agent) ?? "";
}

/** False if a new connection has settled the change already. */
function withdraw(seat: Seat, change: Change): boolean {
  const edit = editOf(seat);
  keep(seat, { ...edit, awaited: edit.awaited.filter((one) => one !== change) });
  return edit.awaited.includes(change);
}

function keep(seat: Seat, edit: Edit): void {
  const all = new Map(edits.peek());
  if (edit.awaited.length === 0 && edit.text === edit.base) all.delete(keyOf(seat));
  else all.set(keyOf(seat), edit);
  edits.value = all;
  try {
    sessionStorage.setItem(storageKey, JSON.stringify([...all]));
    outlastsReload = true;
  } catch {
    // The browser's storage takes a few megabytes.
    outlastsReload = false;
  }
}

addEventListener("beforeunload", (event) => {
  const onlyHere = [...edits.peek().values()].some(({ problem }) => problem || cutOff.peek());
  if (onlyHere || !outlastsReload) event.preventDefault();
});

events.on(({ topic, workspace = "", agentId = "", payload }) => {
  if (topic !== "draft.changed") return;
  const seat = { workspace, agent: agentId };
  const before = edits.peek().get(keyOf(seat));
  // What a new link brings is no echo of one change. It is weighed below, once the link is in use.
  if (!before || unlinkedAt(state.peek() ?? {}, workspace)) return;
  const after = hear(before, payload.text);
  keep(seat, after);
  if (after.text !== before.text) setDraft(seat, after.text);
});

// Those of another workspace wait until the page is back there.
effect(() => {
  if (!era.value || cutOff.peek()) return;
  untracked(() => {
    for (const { id, name } of state.value?.agents ?? []) {
      const seat = seatOf(id);
      const before = edits.value.get(keyOf(seat));
      if (!before) continue;
      const { edit, doubted } = resume(before, storedDraft(seat));
      keep(seat, edit);
      if (edit.text !== edit.base) setDraft(seat, edit.text);
      if (doubted)
        alarm(`flickmux never confirmed your prompt to ${name}, so it is back in the box.`);
    }
  });
});
