import type { Agent } from "../agents/agent.js";
import { type Ask, resultOf } from "../agents/turns/ask.js";
import { cleanPrompt } from "../agents/turns/prompt-queue.js";
import type { Delegation } from "../config/delegation.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import type { Publish } from "../protocol/events.js";
import type { Card } from "../protocol/tasks.js";
import type { AskResult, Turn } from "../protocol/turns.js";
import type { Budget } from "../protocol/usage.js";
import type { Backlog } from "../store/backlog.js";
import type { Cards } from "../store/cards.js";
import type { History } from "../store/history.js";
import type { Workspaces } from "../workspaces/workspaces.js";
import { PartCounts, refuseDeadlock } from "./askers.js";
import { type Briefing, briefingOf, type DiffOf } from "./briefing.js";
import { Budgets, type SpentBy } from "./budget.js";
import {
  branchOf,
  type Draft,
  ended,
  newCard,
  nextHop,
  type Place,
  type TaskOutline,
  withheld,
} from "./chain.js";
import { TaskBoard } from "./task-board.js";
import { inheritedWith, senderOf, type Terms, usualTerms } from "./terms.js";

export interface Order extends Draft {
  /** The agent that is asking, if it is one. Its turn decides the count, whatever else is given. */
  asker?: Agent | null;
  /** The asker does nothing else until this is done. */
  waits?: boolean;
  /** For a sender that has no turn to go by. */
  parent?: Card;
  maxTurns?: number | null;
  budget?: Budget | null;
  taskId?: string;
  id?: string;
  timeoutMs?: number;
}

/** A card from when it is sent until its end is stored. */
interface Running {
  card: Card;
  target: Agent;
  ask: Ask;
  terms: Terms;
  /** The card as it ended. */
  over?: Card;
  cancelled?: boolean;
}

const cutShort = "the service ended first";
const cancelled = { status: "cancelled", message: "cancelled" } as const;

/** Sends cards to agents, counts their turns, and sees that every task ends. */
export class Tasks extends TaskBoard {
  readonly #running = new Map<string, Running>();
  /** Cards that ended while no service ran, until their ends are stored. */
  readonly #closing = new Map<string, { cancelled?: boolean }>();
  readonly #parts = new PartCounts();
  readonly #budgets: Budgets;
  /** Tasks whose text was deleted while they ran. */
  readonly #erased = new Set<string>();

  constructor(
    cards: Cards,
    private readonly history: History,
    private readonly backlog: Backlog,
    private readonly workspaces: Workspaces,
    private readonly settings: () => Delegation,
    publish: Publish,
    private readonly stopping: AbortSignal,
    spentBy: SpentBy,
    private readonly diffOf: DiffOf,
  ) {
    super(cards, publish);
    this.#budgets = new Budgets(cards, () => settings().budget, spentBy);
  }

  /**
   * Takes up the cards that the last service left running. Unless its host has `survived`, nothing
   * is sent: after a reboot no work starts again by itself.
   */
  takeOver(survived: boolean): void {
    const asks = new Map(
      this.workspaces.agents.flatMap((target) =>
        target.turns.asks.map((ask) => [ask.turn.id, { target, ask }] as const),
      ),
    );
    for (const card of this.cards.unfinished()) {
      const open = asks.get(card.id);
      asks.delete(card.id);
      if (card.prompt === "") this.#erased.add(card.taskId);
      if (open) {
        const { terms, hopsLeft = card.hopsLeft } = inheritedWith(open.ask, this.workspaces);
        this.#follow({ card: { ...card, hopsLeft }, ...open, terms });
      } else this.#close(card, survived);
    }
    // Their cards were cancelled at the last moment.
    for (const { target, ask } of asks.values())
      if (ask.turn.origin === "delegated") target.turns.withdraw(ask.turn.id);
  }

  /** Throws, and stores nothing, if the order cannot be taken. */
  delegate(order: Order): Card {
    const { asker, waits, timeoutMs = usualTerms.timeoutMs } = order;
    const workspace = this.workspaces.find(order.workspace);
    const targets = [order.to, ...(order.hopsLeft ?? []).map(({ agent }) => agent)].map((id) =>
      workspace.agent(id),
    );
    const refusal = workspace.refusalOf(order.from, asker ?? undefined);
    if (refusal) throw new FlickmuxError("refused", refusal);
    for (const target of targets) target.admission.require();
    const draft = { ...order, prompt: cleanPrompt(order.prompt) };
    const place = this.#placeOf(order);
    if (asker) {
      const others = [...this.#running.values()].map(({ terms, target }) => ({ ...terms, target }));
      for (const target of targets) refuseDeadlock(asker, target, waits ?? false, others);
      this.#parts.count(asker, this.settings().maxSiblings);
    }
    const card = newCard(draft, place, order.id);
    if (!card.parentId) this.#budgets.grant(card.taskId, order.budget ?? {}, Boolean(asker));
    const waiter = asker && waits ? { agent: asker, turnId: asker.turns.currentTurn?.id } : null;
    this.#commit([card], { waiter, timeoutMs });
    return this.asItStands(this.cards.get(card.id) ?? card);
  }

  /** How a card's turn stands once it is sent, is known to have to wait, or has ended. */
  async dispatched(card: Card): Promise<Pick<Turn, "status" | "message">> {
    const ask = this.#running.get(card.id)?.ask;
    await ask?.dispatched;
    return ask?.turn ?? { status: "failed", message: card.message };
  }

  /** Whether an agent is held up until this card is answered. */
  isAwaited(cardId: string): boolean {
    const running = this.#running.get(cardId);
    return Boolean(running && (running.terms.waiter || running.card.hopsLeft.length > 0));
  }

  /** With `cardId`, only that card and all that came of it. */
  cancel(taskId: string, cardId?: string | null): TaskOutline {
    const { cards } = this.get(taskId);
    const chosen = cardId ? branchOf(cards, cardId) : cards;
    const running = chosen.flatMap(({ id }) => this.#running.get(id) ?? []);
    const closing = chosen.flatMap(({ id }) => this.#closing.get(id) ?? []);
    if (running.length + closing.length === 0)
      throw new FlickmuxError("refused", "That task is not running.");
    for (const one of closing) one.cancelled = true;
    for (const one of running) {
      one.cancelled = true;
      one.over ??= ended(one.card, cancelled);
      this.#storeEnd(one, one.over);
      one.target.turns.withdraw(one.card.id);
    }
    // Only now: an agent that is interrupted takes the next prompt in its queue.
    for (const { card, target } of running) {
      if (target.turns.currentTurn?.id === card.id && !target.isStopping) target.interrupt();
    }
    return this.get(taskId);
  }

  /** Removes a task's cards. The turns that they ran stay in their sessions. */
  async delete(id: string): Promise<void> {
    const { taskId, status, workspace } = this.get(id);
    if (status === "running") {
      throw new FlickmuxError(
        "refused",
        `That task is running. Cancel it first: flickmux tasks cancel ${id}`,
      );
    }
    this.cards.hide(taskId);
    this.publish("task.deleted", { taskId }, { workspace });
    await this.finishDeletions();
  }

  /**
   * Overwrites what has been deleted, with the text of the tasks that its turns were in. One of
   * those that is running goes on, and stores no more.
   */
  finishDeletions(): Promise<void> {
    for (const { card, target, ask, terms } of this.#running.values()) {
      if (!this.cards.isBeingErased(card.taskId)) continue;
      this.#erased.add(card.taskId);
      target.turns.amend(ask, senderOf(terms, card.hopsLeft));
    }
    return this.history.deletions.finish(async (taskIds) => {
      for (const taskId of taskIds) await this.erase(taskId);
    });
  }

  /** Sends again what stopped the task, with `moreTurns` turns and a new budget from there. */
  continue(
    taskId: string,
    moreTurns: number = this.settings().maxTurns,
    budget: Budget = {},
  ): TaskOutline {
    const task = this.get(taskId);
    if (task.status === "running" || task.status === "done") {
      throw new FlickmuxError(
        "refused",
        `That task is ${task.status}, so there is nothing to continue.`,
      );
    }
    const stopped = task.cards.filter(
      ({ status, continuedAs }) => status === task.status && !continuedAs,
    );
    // A card that is sent again will ask for its own parts again.
    const outermost = stopped
      .filter(({ parentId }) => !stopped.some(({ id }) => id === parentId))
      .flatMap(({ id }) => this.cards.get(id) ?? []);
    if (outermost.some(({ prompt }) => prompt.trim() === ""))
      throw new FlickmuxError(
        "refused",
        "That task has no prompt to send: it is empty or deleted.",
      );
    const changes = outermost.flatMap((card) => {
      const { parentId, turn } = card;
      const fresh = newCard(card, { maxTurns: turn - 1 + moreTurns, taskId: task.taskId });
      return [
        { ...card, continuedAs: fresh.id },
        { ...fresh, parentId, turn },
      ];
    });
    this.#budgets.renew(task.taskId, budget);
    this.#commit(changes);
    return this.get(taskId);
  }

  /**
   * Keeps a reply that came after the service had ended with its card unanswered. The card keeps
   * its outcome and is continued by one that has the reply. Going on from there is the user's call.
   */
  recordLate(card: Card, outcome: Pick<Card, "status" | "reply" | "message">): void {
    const { parentId, turn, maxTurns, taskId } = card;
    const fresh = { ...newCard(card, { maxTurns, taskId }), parentId, turn };
    const over = ended(fresh, { ...outcome, evidence: "hook" });
    this.#withNextHop(over, (next) => {
      const rest = next ? [withheld(next, "interrupted", cutShort)] : [];
      this.#commit([{ ...card, continuedAs: over.id }, over, ...rest]);
    });
  }

  #placeOf({ asker, parent, maxTurns, taskId }: Order): Place {
    const turnId = asker?.turns.latestTurn?.id;
    const inChain = (turnId && this.cards.get(turnId)) || parent;
    // An interrupted agent may get a call out before it stops.
    if (inChain?.status === "cancelled")
      throw new FlickmuxError("refused", "The task that this belongs to was cancelled.");
    if (inChain) return { parent: inChain };
    const limit = this.settings().maxTurns;
    return { maxTurns: asker ? Math.min(maxTurns ?? limit, limit) : (maxTurns ?? limit), taskId };
  }

  protected turnOf(cardId: string): Turn | undefined {
    return this.#running.get(cardId)?.ask.turn;
  }

  /** Stores changed cards of one task, tells everyone, and sends those that are new. */
  #commit(cards: Card[], terms: Terms = usualTerms): void {
    const changed = cards.map((card) => this.#budgets.vet(card));
    const taskId = changed[0]?.taskId ?? "";
    this.cards.save(changed, { erase: this.#erased.has(taskId) });
    // Whoever waits still gets the reply of a task that is erased.
    const task = this.outline(
      this.cardsOf(taskId).map((card) => changed.find(({ id }) => id === card.id) ?? card),
    );
    if (task.status !== "running") this.#erased.delete(taskId);
    this.announce(task, changed);
    this.emit("changed", task);
    for (const card of changed) if (card.status === "running") this.#send(card, terms);
  }

  #send(card: Card, terms: Terms): void {
    try {
      const target = this.workspaces.find(card.workspace).agent(card.to);
      const ask = target.ask({
        prompt: card.prompt,
        turnId: card.id,
        origin: "delegated",
        timeoutMs: terms.timeoutMs,
        waitOnDialog: true,
        sender: senderOf(terms, this.#erased.has(card.taskId) ? card.hopsLeft : undefined),
      });
      this.#follow({ card, target, ask, terms });
    } catch (error) {
      const failed = withheld(card, "failed", toFailure(error).message);
      this.backlog.keep(`card ${card.id}`, () => this.#commit([failed]));
    }
  }

  #follow(running: Running): void {
    const { card, ask } = running;
    let said: string | null = null;
    ask.onWait = (): void => {
      if (running.over || ask.turn.message === said) return;
      said = ask.turn.message;
      this.announce(this.get(card.taskId), [{ ...card, message: said }]);
    };
    this.#running.set(card.id, running);
    if (ask.waiting) ask.onWait();
    ask.result
      .then((result) => {
        if (running.over) return;
        running.over = ended(card, this.#outcomeOf(result));
        this.#storeEnd(running, running.over);
      })
      .catch((error: unknown) => console.error(toFailure(error).message));
  }

  /** For a card that no agent has. The last service may have died just before or after its turn. */
  #close(card: Card, survived: boolean): void {
    // Of an erased card nobody knows whether another hop was to follow, so it must not end as done.
    const turn = card.prompt === "" ? undefined : this.history.turn(card.id);
    const ending = turn && turn.message?.endsWith(cutShort) !== true ? turn : undefined;
    if (!turn && survived && card.prompt !== "") {
      this.#send(card, usualTerms);
      return;
    }
    const outcome = ending && this.#outcomeOf(resultOf(card.to, ending));
    const over = ended(card, outcome ?? { status: "interrupted", message: cutShort });
    this.#closing.set(card.id, {});
    const store = (hop: Card | null): void => {
      const next = hop && unlessStopped(hop, this.#closing.get(card.id)?.cancelled, !survived);
      this.#commit(next ? [over, next] : [over]);
      this.#closing.delete(card.id);
    };
    this.#withNextHop(over, (hop) => this.backlog.keep(`card ${card.id}`, () => store(hop)));
  }

  #outcomeOf({ status, reply, evidence, message }: AskResult): Partial<Card> {
    if (status === "done" || status === "interrupted" || status === "cancelled")
      return { status, message, reply, evidence };
    const failed = this.stopping.aborted ? "interrupted" : "failed";
    return { status: failed, message: `${status}: ${message}`, reply, evidence };
  }

  /** The disk may be full for a while, so whether a relay goes on is decided as this is stored. */
  #storeEnd(running: Running, over: Card): void {
    const store = (hop: Card | null): void => {
      // It was cancelled while its diff was being read, and so came here twice.
      if (!this.#running.has(over.id)) return;
      const next = hop && unlessStopped(hop, running.cancelled, this.stopping.aborted);
      this.#commit(next ? [over, next] : [over], running.terms);
      this.#running.delete(over.id);
    };
    this.#withNextHop(over, (hop) => this.backlog.keep(`card ${over.id}`, () => store(hop)));
  }

  /** Calls `use` at once, unless there is a diff to pass on. */
  #withNextHop(over: Card, use: (hop: Card | null) => void): void {
    const to = over.status === "done" ? over.hopsLeft[0]?.agent : undefined;
    const reader = to
      ? this.workspaces.agentAt({ workspace: over.workspace, agentId: to })
      : undefined;
    const briefing = briefingOf(over, reader?.definition, this.cards, this.diffOf);
    const goOn = (given: Briefing): void => use(nextHop(over, given));
    if (briefing instanceof Promise) briefing.then(goOn).catch(console.error);
    else goOn(briefing);
  }
}

/** The next hop of a relay, withheld if the user or the service's end has stopped that. */
function unlessStopped(hop: Card, isCancelled: boolean | undefined, isCutShort: boolean): Card {
  if (isCancelled) return withheld(hop, "cancelled", "cancelled");
  return isCutShort ? withheld(hop, "interrupted", cutShort) : hop;
}
