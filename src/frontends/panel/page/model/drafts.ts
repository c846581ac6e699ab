// The service keeps the drafts, so that a gesture can submit one. Text that it has not confirmed is
// kept here, through an outage or a reload, and sent again.
import { effect, signal, untracked } from "@preact/signals";
import { era, events, isHere, request, state } from "./connection.js";
import { attempt } from "./notices.js";

const storageKey = `drafts ${location.search}`;
const unconfirmed = signal(
  new Map<string, string>(JSON.parse(sessionStorage.getItem(storageKey) ?? "[]")),
);
/** Changes whose `draft.changed` is still to come, oldest first. */
let awaited: { agent: string; text: string }[] = [];

export function draftOf(agent: string): string {
  const stored = new Map(Object.entries(state.value?.drafts ?? {}));
  return unconfirmed.value.get(agent) ?? stored.get(agent) ?? "";
}

export function setDraft(agent: string, text: string): void {
  remember(agent, text);
  if (era.peek()) attempt(awaitEcho(agent, text, request("draft.set", { agent, text })));
}

/** The box empties at once, and gets the text back if the service does not take it. */
export function submitDraft(agent: string): void {
  const text = draftOf(agent);
  remember(agent, "");
  const sent = awaitEcho(agent, "", request("draft.submit", { agent, text }));
  sent.catch(() => setDraft(agent, text + draftOf(agent)));
  attempt(sent);
}

async function awaitEcho(agent: string, text: string, sent: Promise<unknown>): Promise<void> {
  const change = { agent, text };
  awaited.push(change);
  await sent.catch((error: unknown) => {
    awaited = awaited.filter((other) => other !== change);
    throw error;
  });
}

function remember(agent: string, text: string | null): void {
  const texts = new Map(unconfirmed.peek());
  if (text === null) texts.delete(agent);
  else texts.set(agent, text);
  unconfirmed.value = texts;
  sessionStorage.setItem(storageKey, JSON.stringify([...texts]));
}

events.on((event) => {
  if (event.topic !== "draft.changed" || !isHere(event)) return;
  const { agentId = "", payload } = event;
  const [oldest, ...later] = awaited.filter(({ agent }) => agent === agentId);
  if (oldest?.text !== payload.text) return;
  awaited = awaited.filter((change) => change !== oldest);
  if (later.length === 0 && draftOf(agentId) === payload.text) remember(agentId, null);
});

effect(() => {
  if (!era.value) return;
  awaited = [];
  untracked(() => {
    for (const [agent, text] of unconfirmed.value) setDraft(agent, text);
  });
});
