import { randomUUID } from "node:crypto";
import { isOverBudget, shortName } from "../protocol/task-words.js";
import type { Card, Hop, TaskSummary } from "../protocol/tasks.js";
import { counted } from "../protocol/words.js";
import type { CardOutline } from "../store/cards.js";

/** A task, with cards whose text may not have been read. */
export type TaskOutline = TaskSummary & { cards: (CardOutline | Card)[] };

export type Draft = Pick<Card, "workspace" | "from" | "to" | "prompt"> & {
  title?: string | null;
  hopsLeft?: Hop[];
};

/** What a later hop is told besides the last reply. */
export interface Briefing {
  text: string;
  hasDiff: boolean;
}

export const cutShort = "the service ended first";

/** Where a card stands: after another, or at the head of a new task. */
export type Place = { parent: Card } | { maxTurns: number; taskId?: string };

/** A card that is to be sent or, past the end of its chain's turns, one that says why it is not. */
export function newCard(draft: Draft, place: Place, id: string = randomUUID()): Card {
  const parent = "parent" in place ? place.parent : null;
  const { maxTurns, taskId = id } = "parent" in place ? place.parent : place;
  const turn = (parent?.turn ?? 0) + 1;
  const createdAt = Date.now();
  const card: Card = {
    id,
    taskId,
    parentId: parent?.id ?? null,
    workspace: draft.workspace,
    from: draft.from,
    to: draft.to,
    turn,
    maxTurns,
    status: "running",
    title: (draft.title || draft.prompt.trim().split("\n", 1)[0] || "").slice(0, 80).toWellFormed(),
    prompt: draft.prompt,
    reply: null,
    evidence: null,
    message: null,
    hopsLeft: draft.hopsLeft ?? [],
    continuedAs: null,
    createdAt,
    endedAt: null,
  };
  if (turn <= maxTurns) return card;
  const message = `not sent: the chain has run its ${counted(maxTurns, "turn")}, and only the user can continue it`;
  return { ...card, status: "max_turns_exceeded", message, endedAt: createdAt };
}

export function ended(card: Card, outcome: Partial<Card>): Card {
  return { ...card, ...outcome, endedAt: Date.now() };
}

/** Ends a card that was to be sent. */
export function withheld(card: Card, status: Card["status"], why: string): Card {
  return card.status === "running" ? ended(card, { status, message: `not sent: ${why}` }) : card;
}

/** The next hop of a relay, withheld if the user or the service's end has stopped that. */
export function unlessStopped(
  hop: Card,
  isCancelled: boolean | undefined,
  isCutShort: boolean,
): Card {
  if (isCancelled) return withheld(hop, "cancelled", "cancelled");
  return isCutShort ? withheld(hop, "interrupted", cutShort) : hop;
}

/** The card with which the relay that this one is a hop of began. */
export function firstHopOf(card: CardOutline, ofTask: CardOutline[]): CardOutline {
  const byId = new Map(ofTask.map((one) => [one.id, one]));
  for (let first = card; ; ) {
    const parent = byId.get(first.parentId ?? "");
    // A card that an agent sends during its turn begins a relay of its own.
    if (!parent?.endedAt || parent.endedAt > first.createdAt) return first;
    first = parent;
  }
}

/** A card and all that came of it. */
export function branchOf(cards: CardOutline[], id: string): CardOutline[] {
  const ids = new Set([id]);
  // A card comes after its parent.
  for (const card of cards) if (card.parentId && ids.has(card.parentId)) ids.add(card.id);
  return cards.filter((card) => ids.has(card.id));
}

export function promptFor({ instruction }: Hop, text: string): string {
  return instruction ? `${instruction}\n\n${text}` : text;
}

/** The card that takes a relay's reply on to its next agent, if there is one. */
export function nextHop(parent: Card, briefing: Briefing): Card | null {
  const [hop, ...hopsLeft] = parent.hopsLeft;
  if (!hop || parent.status !== "done") return null;
  const { workspace, to: from, title, reply } = parent;
  const passedOn = promptFor(hop, reply ?? "");
  const isEmpty = passedOn.trim() === "" && !briefing.hasDiff;
  const prompt = briefing.text && !isEmpty ? `${passedOn}\n\n${briefing.text}`.trim() : passedOn;
  const card = newCard({ workspace, from, to: hop.agent, title, prompt, hopsLeft }, { parent });
  if (!isEmpty) return card;
  return ended(card, {
    status: "failed",
    message: `not sent: ${shortName(from, workspace)} gave an empty reply`,
  });
}

/** A task is nothing but its cards. It ends as the card that ended last did, unless it hit its limit. */
export function taskOf(
  cards: TaskOutline["cards"],
  replyOf: (cardId: string) => string | null,
): TaskOutline {
  const current = cards.filter(({ continuedAs }) => continuedAs === null);
  const byEnd = current.toSorted((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0));
  const decisive =
    current.find(({ status }) => status === "running") ??
    current.find(({ status }) => status === "max_turns_exceeded") ??
    byEnd.at(-1);
  const [first] = cards;
  if (!first || !decisive) throw new Error("A task has at least one card.");
  const { taskId, workspace, title, from, createdAt } = first;
  const doubted = current.find(({ status, message }) => status === "done" && message);
  const sent = cards.filter(({ status }) => status !== "max_turns_exceeded");
  const answered = byEnd.findLast(({ status }) => status === "done");
  return {
    taskId,
    workspace,
    title,
    from,
    status: decisive.status,
    reply: answered ? ("reply" in answered ? answered.reply : replyOf(answered.id)) : null,
    message:
      decisive.message ??
      (doubted ? `${shortName(doubted.to, workspace)}: ${doubted.message}` : null),
    ...(isOverBudget(decisive) && { overBudget: true }),
    turns: Math.max(0, ...sent.map(({ turn }) => turn)),
    createdAt,
    cards,
  };
}
