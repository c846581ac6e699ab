import { resultOf } from "../agents/turns/ask.js";
import { cleanPrompt } from "../agents/turns/prompt-queue.js";
import type { Delegation } from "../config/delegation.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import type { Publish } from "../protocol/events.js";
import type { Card } from "../protocol/tasks.js";
import type { Budget } from "../protocol/usage.js";
import type { Backlog } from "../store/backlog.js";
import type { Cards } from "../store/cards.js";
import type { History } from "../store/history.js";
import type { Workspaces } from "../workspaces/workspaces.js";
import { AgentCourier } from "./agent-courier.js";
import { PartCounts, refuseDeadlock } from "./askers.js";
import { briefingOf } from "./briefing.js";
import { Budgets, type SpentBy } from "./budget.js";
import {
  type Briefing,
  branchOf,
  cutShort,
  ended,
  newCard,
  nextHop,
  type TaskOutline,
  unlessStopped,
  withheld,
} from "./chain.js";
import { continuation, standIn } from "./continuation.js";
import type { Address, Courier, Delivery, Diff, Standing } from "./courier.js";
import { type Order, placeOf } from "./order.js";
import { TaskBoard } from "./task-board.js";
import { inheritedWith, senderOf, type Terms, usualTerms } from "./terms.js";

/** A card from when it is sent until its end is stored. */
interface Running {
  card: Card;
  delivery: Delivery;
  terms: Terms;
  /** The card as it ended. */
  over?: Card;
  cancelled?: boolean;
  isCutShort?: boolean;
}

const cancelled = { status: "cancelled", message: "cancelled" } as const;

/** Sends cards to agents, counts their turns, and sees that every task ends. */
export class Tasks extends TaskBoard {
  readonly #running = new Map<string, Running>();
  /** Cards that ended while no service ran, until their ends are stored. */
  readonly #closing = new Map<string, { cancelled?: boolean }>();
  readonly #parts = new PartCounts();
  readonly #budgets: Budgets;
  readonly #own: AgentCourier;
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
    diffOf: (turnId: string) => Diff,
    /** Those for agents that are not this service's. */
    private readonly couriers: Courier[] = [],
  ) {
    super(cards, publish);
    this.#budgets = new Budgets(cards, () => settings().budget, spentBy);
    this.#own = new AgentCourier(workspaces, stopping, diffOf);
  }

  /**
   * Takes up the cards that the last service left running. Unless its host has `survived`, nothing
   * is sent: after a reboot no work starts again by itself.
   */
  takeOver(survived: boolean): void {
    const cards = this.cards.unfinished();
    const resumed = new Map(
      [...this.couriers, this.#own].flatMap((courier) => {
        const its = cards.filter(({ to }) => this.#courierOf(to) === courier);
        return [...courier.resume(its, survived)];
      }),
    );
    for (const card of cards) {
      const open = resumed.get(card.id);
      if (card.prompt === "") this.#erased.add(card.taskId);
      if (open) {
        const { terms, hopsLeft = card.hopsLeft } = inheritedWith(open, this.workspaces);
        this.#follow({ card: { ...card, hopsLeft }, ...open, terms });
      } else this.#close(card, survived);
    }
  }

  /** The `to` of a card for an agent, whatever it was called. */
  async find(named: Address, delegable: boolean): Promise<string> {
    return this.#courierOf(named.to).find(named, delegable);
  }

  /** Whether that is none of this service's agents, so that only a card can reach it. */
  isElsewhere(named: string): boolean {
    return this.#courierOf(named) !== this.#own;
  }

  /** Throws, and stores nothing, if the order cannot be taken. */
  delegate(order: Order): Card {
    const { asker, waits, timeoutMs = usualTerms.timeoutMs } = order;
    const workspace = this.workspaces.find(order.workspace);
    const refusal = workspace.refusalOf(order.from, asker ?? undefined);
    if (refusal) throw new FlickmuxError("refused", refusal);
    const targets = [order.to, ...(order.hopsLeft ?? []).map(({ agent }) => agent)].flatMap(
      (to) => this.#courierOf(to).admit({ workspace: workspace.folder, to }) ?? [],
    );
    const draft = { ...order, prompt: cleanPrompt(order.prompt) };
    const place = placeOf(order, this.cards, this.settings().maxTurns);
    if (asker) {
      const others = [...this.#running.values()].flatMap(({ terms, delivery: { agent } }) =>
        agent ? { ...terms, target: agent } : [],
      );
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
  async dispatched(card: Card): Promise<Standing> {
    const delivery = this.#running.get(card.id)?.delivery;
    await delivery?.dispatched;
    return delivery?.standing ?? { status: "failed", message: card.message };
  }

  /** Takes a card back, unless its turn has begun. */
  withdraw(cardId: string): void {
    this.#running.get(cardId)?.delivery.withdraw();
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
      one.delivery.withdraw();
    }
    // Only now: an agent that is interrupted takes the next prompt in its queue.
    for (const { delivery } of running) delivery.interrupt();
    return this.get(taskId);
  }

  /** Removes a task's cards. The turns that they ran stay in their sessions. */
  async delete(id: string): Promise<void> {
    const { taskId, status, workspace, cards } = this.get(id);
    if (status === "running") {
      throw new FlickmuxError(
        "refused",
        `That task is running. Cancel it first: flickmux tasks cancel ${id}`,
      );
    }
    this.cards.hide(taskId);
    this.#forget(cards);
    this.publish("task.deleted", { taskId }, { workspace });
    await this.finishDeletions();
  }

  /**
   * Overwrites what has been deleted, with the text of the tasks that its turns were in. One of
   * those that is running goes on, and stores no more.
   */
  finishDeletions(): Promise<void> {
    for (const { card, delivery, terms } of this.#running.values()) {
      if (!this.cards.isBeingErased(card.taskId)) continue;
      this.#erased.add(card.taskId);
      delivery.amend(senderOf(terms, card.hopsLeft));
    }
    return this.history.deletions.finish(async (taskIds) => {
      for (const taskId of taskIds) {
        await this.erase(taskId);
        this.#forget(this.cards.ofTask(taskId));
      }
    });
  }

  /** Sends again what stopped the task, with `moreTurns` turns and a new budget from there. */
  continue(
    taskId: string,
    moreTurns: number = this.settings().maxTurns,
    budget: Budget = {},
  ): TaskOutline {
    const task = this.get(taskId);
    const changes = continuation(task, moreTurns, this.cards);
    this.#budgets.renew(task.taskId, budget);
    this.#commit(changes);
    return this.get(taskId);
  }

  /**
   * Keeps a reply that came after the service had ended with its card unanswered. The card keeps
   * its outcome and is continued by one that has the reply. Going on from there is the user's call.
   */
  recordLate(card: Card, outcome: Pick<Card, "status" | "reply" | "message">): void {
    const over = ended(standIn(card), { ...outcome, evidence: "hook" });
    this.#withNextHop(over, (next) => {
      const rest = next ? [withheld(next, "interrupted", cutShort)] : [];
      this.#commit([{ ...card, continuedAs: over.id }, over, ...rest]);
    });
  }

  protected standingOf(cardId: string): Standing | undefined {
    return this.#running.get(cardId)?.delivery.standing;
  }

  #courierOf(to: string): Courier {
    return this.couriers.find((courier) => courier.carries(to)) ?? this.#own;
  }

  #forget(cards: TaskOutline["cards"]): void {
    for (const card of cards) if (card.endedAt) this.#courierOf(card.to).forget?.(card);
  }

  /** Stores changed cards of one task, tells everyone, and sends those that are new. */
  #commit(cards: Card[], terms: Terms = usualTerms): void {
    const changed = cards.map((card) => this.#budgets.vet(card));
    const taskId = changed[0]?.taskId ?? "";
    this.cards.save(changed, { erase: this.#erased.has(taskId) });
    if (this.#erased.has(taskId)) this.#forget(changed);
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
      const delivery = this.#courierOf(card.to).send(card, {
        timeoutMs: terms.timeoutMs,
        sender: senderOf(terms, this.#erased.has(card.taskId) ? card.hopsLeft : undefined),
        budget: this.#budgets.left(card.taskId),
      });
      this.#follow({ card, delivery, terms });
    } catch (error) {
      const failed = withheld(card, "failed", toFailure(error).message);
      this.backlog.keep(`card ${card.id}`, () => this.#commit([failed]));
    }
  }

  #follow(running: Running): void {
    const { card, delivery } = running;
    let said: string | null = null;
    this.#running.set(card.id, running);
    delivery.watch(() => {
      if (running.over || delivery.standing.message === said) return;
      said = delivery.standing.message;
      this.announce(this.get(card.taskId), [{ ...card, message: said }]);
    });
    delivery.result
      .then((outcome) => {
        if (running.over) return;
        running.over = ended(card, outcome);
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
    const outcome = ending && this.#own.outcomeOf(resultOf(card.to, ending));
    const over = ended(card, outcome ?? { status: "interrupted", message: cutShort });
    this.#closing.set(card.id, {});
    const store = (hop: Card | null): void => {
      const next = hop && unlessStopped(hop, this.#closing.get(card.id)?.cancelled, !survived);
      this.#commit(next ? [over, next] : [over]);
      this.#closing.delete(card.id);
    };
    this.#withNextHop(over, (hop) => this.backlog.keep(`card ${card.id}`, () => store(hop)));
  }

  /** The disk may be full for a while, so whether a relay goes on is decided as this is stored. */
  #storeEnd(running: Running, over: Card): void {
    const store = (hop: Card | null): void => {
      // It was cancelled while its diff was being read, and so came here twice.
      if (!this.#running.has(over.id)) return;
      const isCutShort = running.isCutShort || this.stopping.aborted;
      const next = hop && unlessStopped(hop, running.cancelled, isCutShort);
      this.#commit(next ? [over, next] : [over], running.terms);
      this.#running.delete(over.id);
    };
    const keep = (hop: Card | null): void => this.backlog.keep(`card ${over.id}`, () => store(hop));
    this.#withNextHop(over, keep, () => running.delivery.diff());
  }

  /** Calls `use` at once, unless its briefing has to be waited for. */
  #withNextHop(
    over: Card,
    use: (hop: Card | null) => void,
    diff = (): Diff => this.#own.diffOf(over.id),
  ): void {
    const to = over.status === "done" ? over.hopsLeft[0]?.agent : undefined;
    const appetite = to
      ? this.#courierOf(to).appetiteOf({ workspace: over.workspace, to })
      : "reply";
    const briefing = briefingOf(over, appetite, this.cards, diff);
    const goOn = (given: Briefing): void => use(nextHop(over, given));
    if (briefing instanceof Promise) briefing.then(goOn).catch(console.error);
    else goOn(briefing);
  }
}
