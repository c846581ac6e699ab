import type { Notes } from "../../host/host.js";
import { splitAgent } from "../../protocol/addresses.js";
import type { UsageSum } from "../../protocol/usage.js";
import type { Cards } from "../../store/cards.js";
import { unknownTurn } from "../../usage/sums.js";

const noteKey = "far spending";
const mostKept = 500;

/**
 * What hops on other machines have used, for their tasks' budgets. It need not outlast a stop, since
 * a task goes on after one only by `continue`, which begins a new budget.
 */
export class FarSpending {
  readonly #byCard: Map<string, UsageSum>;

  constructor(
    private readonly cards: Cards,
    private readonly notes: Notes,
  ) {
    this.#byCard = new Map(notes.inherited.get(noteKey) as [string, UsageSum][] | undefined);
  }

  enter(cardId: string, usage: UsageSum): void {
    this.#byCard.set(cardId, usage);
    for (const id of [...this.#byCard.keys()].slice(0, -mostKept)) this.#byCard.delete(id);
    this.notes.note(noteKey, () => [...this.#byCard]);
  }

  /** As here, a hop that did not succeed and has no record may have used nothing. */
  of(taskId: string, since: number): UsageSum[] {
    return this.cards
      .ofTask(taskId)
      .filter(({ to, endedAt }) => (endedAt === null || endedAt > since) && splitAgent(to))
      .flatMap(({ id, status }) => this.#byCard.get(id) ?? (status === "done" ? unknownTurn : []));
  }
}
