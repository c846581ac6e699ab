// What the next hop of a relay is told besides the reply of the one before.
import { within } from "../files/budget.js";
import { splitAgent } from "../protocol/addresses.js";
import { attached } from "../protocol/attachments.js";
import type { Changes } from "../protocol/changes.js";
import { shortName } from "../protocol/task-words.js";
import type { Card } from "../protocol/tasks.js";
import { fenced } from "../protocol/words.js";
import type { Cards } from "../store/cards.js";
import { type Briefing, firstHopOf } from "./chain.js";
import type { Appetite, Diff } from "./courier.js";
import { noChanges } from "./uncommitted.js";

const tokenBudgets = { request: 4000, files: 1000, patch: 12_000 };
/** More of a text than fits any of those. */
const readChars = 64 * 1024;

/** For the hop that gets the reply of `card`. It waits only for an appetite that does, or a diff. */
export function briefingOf(
  card: Card,
  appetite: Appetite | Promise<Appetite>,
  cards: Cards,
  diffOf: () => Diff,
): Briefing | Promise<Briefing> {
  if (appetite instanceof Promise)
    return appetite.then((known) => briefingOf(card, known, cards, diffOf));
  const none = { text: "", hasDiff: false };
  if (appetite === "reply") return none;
  const diff = diffOf();
  const compose = (changes: Changes | string | null): Briefing => {
    const hasDiff = typeof changes === "object" && changes !== null;
    if (appetite === "diff" && !hasDiff) return none;
    const parts = [requestOf(card, cards), changes && describe(card, changes)];
    return { text: parts.filter(Boolean).join("\n\n"), hasDiff };
  };
  return diff ? diff.then(compose) : compose(null);
}

function requestOf(card: Card, cards: Cards): string {
  const first = firstHopOf(card, cards.ofTask(card.taskId));
  const prompt = (first === card ? card : cards.get(first.id))?.prompt ?? "";
  // That there was no diff at the start would be read as there being none now.
  const request = prompt.replace(`\n\n${attached("diff", noChanges)}`, "");
  return request && `The original request:\n${fenced(cut(tokenBudgets.request, request))}`;
}

function describe({ id, to, workspace, hopsLeft }: Card, changes: Changes | string): string {
  const author = shortName(to, workspace);
  const [madeOn, readOn] = [to, hopsLeft[0]?.agent].map((one) => splitAgent(one)?.machine);
  if (typeof changes === "string") return `What ${author} changed is not known. ${changes}`;
  const { files, patch, notes } = changes;
  const list = files.map(({ status, path }) => `${status}: ${path}`).join("\n");
  const shown = cut(tokenBudgets.patch, patch.trimEnd());
  return [
    `The diff that ${author} made${files[0] ? ` in ${files[0].folder}` : ""}:`,
    cut(tokenBudgets.files, list),
    ...notes,
    ...(madeOn === readOn ? [] : ["It was made on another machine, and not to your files."]),
    fenced(shown),
    ...(shown === patch.trimEnd() || readOn
      ? []
      : [`For all of it: flickmux changes --turn ${id}`]),
  ].join("\n");
}

function cut(tokens: number, text: string): string {
  const lines = text.slice(0, readChars).split("\n");
  return within(tokens, lines, text.length > readChars ? text.split("\n").length : lines.length);
}
