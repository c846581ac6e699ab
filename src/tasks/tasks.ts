import { EventEmitter } from "node:events";
import type { Agent } from "../agents/agent.js";
import { cleanPrompt } from "../agents/prompt-queue.js";
import type { Workspaces } from "../agents/workspaces.js";
import type { Delegation } from "../config/delegation.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import type { Publish } from "../protocol/events.js";
import type { Card, Task } from "../protocol/tasks.js";
import type { AskResult } from "../protocol/turns.js";
import type { Backlog } from "../store/backlog.js";
import type { Cards } from "../store/cards.js";
import { type Draft, newCard, nextHop, type Place, taskOf } from "./chain.js";

export interface Order extends Draft {
  /** The agent that is asking, if it is one. Its turn decides the count, whatever else is given. */
  asker?: Agent | null;
  /** The asker does nothing else until this is done. */
  waits?: boolean;
  /** For a sender that has no turn to go by. */
  parent?: Card;
  maxTurns?: number | null;
  taskId?: string;
  id?: string;
  timeoutMs?: number;
}

interface Running {
  card: Card;
  target: Agent;
  /** Who waits for it, and in which of their turns. */
  waiter: { agent: Agent; turnId: string | undefined } | null;
  timeoutMs: number;
}

/** Long enough for real work and for the user to answer a dialog. */
const cardTimeoutMs = 3_600_000;

/** Sends cards to agents, counts their turns, and sees that every task ends. */
export class Tasks extends EventEmitter<{ changed: [task: Task] }> {
  readonly #running = new Map<string, Running>();
  /** How many parts each agent's latest turn has farmed out. */
  readonly #parts = new WeakMap<Agent, { turnId: string | undefined; count: number }>();

  constructor(
    private readonly cards: Cards,
    private readonly backlog: Backlog,
    private readonly workspaces: Workspaces,
    private readonly settings: () => Delegation,
    private readonly publish: Publish,
    private readonly stopping: AbortSignal,
  ) {
    super();
    this.setMaxListeners(0);
  }

  get(taskId: string): Task {
    return taskOf(this.cards.ofTask(this.cards.findTask(taskId)));
  }

  /** Throws, and stores nothing, if the order cannot be taken. */
  delegate(order: Order): Card {
    const { asker, waits, timeoutMs = cardTimeoutMs } = order;
    const workspace = this.workspaces.find(order.workspace);
    const targets = [order.to, ...(order.hopsLeft ?? []).map(({ agent }) => agent)].map((id) =>
      workspace.agent(id),
    );
    const draft = { ...order, prompt: cleanPrompt(order.prompt) };
    if (asker) {
      for (const target of targets) this.#refuseDeadlock(asker, target, waits ?? false);
      this.#countPart(asker);
    }
    const card = newCard(draft, this.#placeOf(order), order.id);
    const waiter = asker && waits ? { agent: asker, turnId: asker.turns.currentTurn?.id } : null;
    this.#commit([card], { waiter, timeoutMs });
    return this.cards.get(card.id) ?? card;
  }

  /** Whether an agent is held up until this card is answered. */
  isAwaited(cardId: string): boolean {
    const running = this.#running.get(cardId);
    return running !== undefined && (running.waiter !== null || running.card.hopsLeft.length > 0);
  }

  /** Resolves with the task once `isOver` says so, or as it then stands when `signal` aborts. */
  async wait(taskId: string, isOver: (task: Task) => boolean, signal: AbortSignal): Promise<Task> {
    let latest = this.get(taskId);
    return new Promise((resolve) => {
      const check = (task: Task = latest): void => {
        if (task.taskId === latest.taskId) latest = task;
        if (!isOver(latest) && !signal.aborted) return;
        this.off("changed", check);
        resolve(latest);
      };
      this.on("changed", check);
      signal.addEventListener("abort", () => check());
      check();
    });
  }

  cancel(taskId: string): Task {
    const running = this.get(taskId).cards.flatMap(({ id }) => this.#running.get(id) ?? []);
    if (running.length === 0) throw new FlickmuxError("refused", "That task is not running.");
    this.#commit(
      running.map(({ card }) => ended(card, { status: "cancelled", message: "cancelled" })),
    );
    for (const { card, target } of running) {
      this.#running.delete(card.id);
      if (!target.turns.withdraw(card.id) && target.turns.currentTurn?.id === card.id)
        target.interrupt();
    }
    return this.get(taskId);
  }

  /** Sends again what stopped the task, with `moreTurns` turns from there. */
  continue(taskId: string, moreTurns: number = this.settings().maxTurns): Task {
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
    const outermost = stopped.filter(({ parentId }) => !stopped.some(({ id }) => id === parentId));
    const changes = outermost.flatMap((card) => {
      const { parentId, turn } = card;
      const fresh = newCard(card, { maxTurns: turn - 1 + moreTurns, taskId: task.taskId });
      return [
        { ...card, continuedAs: fresh.id },
        { ...fresh, parentId, turn },
      ];
    });
    this.#commit(changes);
    return this.get(taskId);
  }

  #placeOf({ asker, parent, maxTurns, taskId }: Order): Place {
    const turnId = asker?.turns.latestTurn?.id;
    const inChain = (turnId && this.cards.get(turnId)) || parent;
    if (inChain) return { parent: inChain };
    const limit = this.settings().maxTurns;
    return { maxTurns: asker ? Math.min(maxTurns ?? limit, limit) : (maxTurns ?? limit), taskId };
  }

  #countPart(asker: Agent): void {
    const turnId = asker.turns.latestTurn?.id;
    const parts = this.#parts.get(asker);
    const count = parts && parts.turnId === turnId ? parts.count : 0;
    const { maxSiblings } = this.settings();
    if (count >= maxSiblings) {
      throw new FlickmuxError(
        "refused",
        `One turn may hand out ${maxSiblings} parts, and this one has.`,
      );
    }
    this.#parts.set(asker, { turnId, count: count + 1 });
  }

  #refuseDeadlock(asker: Agent, target: Agent, waits: boolean): void {
    const waitedFor = new Set([target]);
    for (const agent of waitedFor) {
      for (const { waiter, target: next } of this.#running.values()) {
        if (waiter?.agent === agent && waiter.turnId === agent.turns.currentTurn?.id)
          waitedFor.add(next);
      }
    }
    if (!waitedFor.has(asker) || (asker === target && !waits)) return;
    const why =
      asker === target
        ? "cannot wait for itself"
        : `is waiting for ${asker.id}, so it cannot take this`;
    throw new FlickmuxError(
      "refused",
      `${target.id} ${why}. Put what you have to say in your reply.`,
    );
  }

  /** Stores changed cards of one task, tells everyone, and sends those that are new. */
  #commit(
    changed: Card[],
    terms: Pick<Running, "waiter" | "timeoutMs"> = { waiter: null, timeoutMs: cardTimeoutMs },
  ): void {
    this.cards.save(changed);
    for (const card of changed)
      this.publish("card.changed", card, { workspace: card.workspace, agentId: card.to });
    const task = taskOf(this.cards.ofTask(changed[0]?.taskId ?? ""));
    const { cards: _, ...summary } = task;
    this.publish("task.changed", summary, { workspace: task.workspace });
    this.emit("changed", task);
    for (const card of changed) if (card.status === "running") this.#send(card, terms);
  }

  #send(card: Card, terms: Pick<Running, "waiter" | "timeoutMs">): void {
    try {
      const target = this.workspaces.find(card.workspace).agent(card.to);
      this.#running.set(card.id, { card, target, ...terms });
      const { prompt, id: turnId } = card;
      target
        .ask({
          prompt,
          turnId,
          origin: "delegated",
          timeoutMs: terms.timeoutMs,
          waitOnDialog: true,
        })
        .result.then((result) => this.#onResult(card, result))
        .catch((error: unknown) => console.error(toFailure(error).message));
    } catch (error) {
      this.#running.delete(card.id);
      const failed = ended(card, {
        status: "failed",
        message: `not sent: ${toFailure(error).message}`,
      });
      this.backlog.keep(`card ${card.id}`, () => this.#commit([failed]));
    }
  }

  #onResult(card: Card, { status, reply, evidence, message }: AskResult): void {
    const running = this.#running.get(card.id);
    if (!running) return;
    this.#running.delete(card.id);
    const outcome: Partial<Card> =
      status === "done" || status === "interrupted" || status === "cancelled"
        ? { status, message }
        : {
            status: this.stopping.aborted ? "interrupted" : "failed",
            message: `${status}: ${message}`,
          };
    const over = ended(card, { ...outcome, reply, evidence });
    this.backlog.keep(`card ${card.id}`, () => {
      const next = this.stopping.aborted ? null : nextHop(over);
      this.#commit(next ? [over, next] : [over], running);
    });
  }
}

function ended(card: Card, outcome: Partial<Card>): Card {
  return { ...card, ...outcome, endedAt: Date.now() };
}
