// What the next hop of a relay is told besides the reply of the one before.
import { runsWhatItGets } from "../agents/drivers/shell/interpreters.js";
import type { AgentDefinition } from "../config/agents.js";
import { within } from "../files/budget.js";
import { attached } from "../protocol/attachments.js";
import type { Changes } from "../protocol/changes.js";
import type { Card } from "../protocol/tasks.js";
import { fenced } from "../protocol/words.js";
import type { CardOutline, Cards } from "../store/cards.js";
import { noChanges } from "./uncommitted.js";

/** What a turn did to the files, or why that is not known. Null if there is nothing to tell. */
export type DiffOf = (turnId: string) => Promise<Changes | string> | null;

const tokenBudgets = { request: 4000, files: 1000, patch: 12_000 };
/** More of a text than fits any of those. */
const readChars = 64 * 1024;

export interface Briefing {
  text: string;
  hasDiff: boolean;
}

/** For `reader`, who gets the reply of `card`. It has to wait only if there is a diff. */
export function briefingOf(
  card: Card,
  reader: AgentDefinition | undefined,
  cards: Cards,
  diffOf: DiffOf,
): Briefing | Promise<Briefing> {
  const none = { text: "", hasDiff: false };
  if (!reader || runsWhatItGets(reader)) return none;
  const diff = diffOf(card.id);
  const isFilter = reader.kind === "terminal";
  const compose = (changes: Changes | string | null): Briefing => {
    const hasDiff = typeof changes === "object" && changes !== null;
    // Any other program may be a filter, which wants the reply alone while no files are at stake.
    if (isFilter && !hasDiff) return none;
    const parts = [requestOf(card, cards), changes && describe(card, changes)];
    return { text: parts.filter(Boolean).join("\n\n"), hasDiff };
  };
  return diff ? diff.then(compose) : compose(null);
}

function requestOf(card: Card, cards: Cards): string {
  const byId = new Map(cards.ofTask(card.taskId).map((one) => [one.id, one]));
  let first: CardOutline = card;
  for (;;) {
    const parent = byId.get(first.parentId ?? "");
    // A card that an agent sends during its turn begins a relay of its own.
    if (!parent?.endedAt || parent.endedAt > first.createdAt) break;
    first = parent;
  }
  const prompt = (first === card ? card : cards.get(first.id))?.prompt ?? "";
  // That there was no diff at the start would be read as there being none now.
  const request = prompt.replace(`\n\n${attached("diff", noChanges)}`, "");
  return request && `The original request:\n${fenced(cut(tokenBudgets.request, request))}`;
}

function describe({ id, to: author }: Card, changes: Changes | string): string {
  if (typeof changes === "string") return `What ${author} changed is not known. ${changes}`;
  const { files, patch, notes } = changes;
  const list = files.map(({ status, path }) => `${status}: ${path}`).join("\n");
  const shown = cut(tokenBudgets.patch, patch.trimEnd());
  return [
    `The diff that ${author} made${files[0] ? ` in ${files[0].folder}` : ""}:`,
    cut(tokenBudgets.files, list),
    ...notes,
    fenced(shown),
    ...(shown === patch.trimEnd() ? [] : [`For all of it: flickmux changes --turn ${id}`]),
  ].join("\n");
}

function cut(tokens: number, text: string): string {
  const lines = text.slice(0, readChars).split("\n");
  return within(tokens, lines, text.length > readChars ? text.split("\n").length : lines.length);
}
