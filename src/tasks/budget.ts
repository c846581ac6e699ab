import type { Card } from "../protocol/tasks.js";
import type { Budget, UsageSum } from "../protocol/usage.js";
import { dollars, grouped } from "../protocol/usage-words.js";
import { counted } from "../protocol/words.js";
import type { Cards } from "../store/cards.js";
import { withheld } from "./chain.js";

/** What a task's turns have used, of those that began since then. */
export type SpentBy = (taskId: string, since: number) => UsageSum;

/** Why a task must not go on. What cannot be measured stops it too, or it would have no limit. */
function overrun(budget: Budget, spent: UsageSum): string | null {
  const tokens = spent.inputTokens + spent.outputTokens;
  const cost = spent.estimatedCostUsd ?? 0;
  if (budget.tokens && tokens >= budget.tokens)
    return `the task has used ${grouped(tokens)} tokens of its budget of ${grouped(budget.tokens)}`;
  if (budget.dollars && cost >= budget.dollars)
    return `the task has used an estimated ${dollars(cost)} of its budget of ${dollars(budget.dollars)}`;
  if (spent.unknownTurns > 0)
    return `the task's budget cannot be kept with no record of the tokens of ${counted(spent.unknownTurns, "turn")}`;
  if (spent.unpricedModels.length > 0 && !budget.tokens)
    return `the task's budget cannot be kept with no price for ${spent.unpricedModels.join(", ")} (give one under "prices" in agents.json, or a budget in tokens)`;
  return null;
}

/** Gives tasks their budgets, and holds back the cards that would go past them. */
export class Budgets {
  constructor(
    private readonly cards: Cards,
    private readonly usual: () => Budget,
    private readonly spentBy: SpentBy,
  ) {}

  /** For a new task. An agent can ask for less than the usual, and never for more. */
  grant(taskId: string, asked: Budget, byAgent: boolean): void {
    const limit = (unit: keyof Budget): number | undefined => {
      const [given, usual] = [asked[unit], this.usual()[unit]];
      return byAgent && given && usual ? Math.min(given, usual) : (given ?? usual);
    };
    this.#begin(taskId, { dollars: limit("dollars"), tokens: limit("tokens") });
  }

  /** From now on the task may use what is `asked`, and otherwise as much again as it had. */
  renew(taskId: string, asked: Budget): void {
    const had = this.cards.budgetOf(taskId) ?? this.usual();
    this.#begin(taskId, {
      dollars: asked.dollars ?? had.dollars,
      tokens: asked.tokens ?? had.tokens,
    });
  }

  /** The card as it is or, if it is to be sent and must not be, one that says why. */
  vet(card: Card): Card {
    const budget = card.status === "running" && this.cards.budgetOf(card.taskId);
    const why = budget && overrun(budget, this.spentBy(card.taskId, budget.since));
    // It has the turn limit's status, since released clients know no other.
    return why
      ? withheld(card, "max_turns_exceeded", `${why}, and only the user can continue it`)
      : card;
  }

  /** Undefined if it has no budget. */
  left(taskId: string): Budget | undefined {
    const budget = this.cards.budgetOf(taskId);
    if (!budget) return undefined;
    const spent = this.spentBy(taskId, budget.since);
    return {
      ...(budget.dollars && { dollars: budget.dollars - (spent.estimatedCostUsd ?? 0) }),
      ...(budget.tokens && { tokens: budget.tokens - spent.inputTokens - spent.outputTokens }),
    };
  }

  #begin(taskId: string, budget: Budget): void {
    if (budget.dollars || budget.tokens) this.cards.saveBudget(taskId, budget, Date.now());
  }
}
