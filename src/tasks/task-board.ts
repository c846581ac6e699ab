import { EventEmitter } from "node:events";
import { nextSlice } from "../platform/slices.js";
import type { Publish } from "../protocol/events.js";
import type { Card, Task, TaskSummary } from "../protocol/tasks.js";
import type { CardOutline, Cards } from "../store/cards.js";
import { type TaskOutline, taskOf } from "./chain.js";
import type { Standing } from "./courier.js";

/** Tells how tasks stand: to whoever asks or waits, and to everyone when they change. */
export abstract class TaskBoard extends EventEmitter<{ changed: [task: TaskOutline] }> {
  constructor(
    protected readonly cards: Cards,
    protected readonly publish: Publish,
  ) {
    super();
    this.setMaxListeners(0);
  }

  get(taskId: string): TaskOutline {
    return this.outline(this.cardsOf(this.cards.findTask(taskId)));
  }

  /** The task that these cards make. */
  outline(cards: TaskOutline["cards"]): TaskOutline {
    return taskOf(cards, (id) => this.cards.get(id)?.reply ?? null);
  }

  async whole(task: TaskOutline): Promise<Task> {
    return { ...task, cards: await this.cards.fill(task.cards) };
  }

  /** Latest first. */
  list(workspace: string | null, limit: number): Promise<TaskSummary[]> {
    return this.cards.readWhole(async () => {
      const summaries: TaskSummary[] = [];
      for await (const taskId of this.cards.taskIds(workspace)) {
        const outlines = this.cardsOf(taskId);
        // It was deleted since its id was read.
        if (outlines.length === 0) continue;
        const { cards: _, ...summary } = this.outline(outlines);
        if (summaries.push(summary) >= limit) break;
        await nextSlice();
      }
      return summaries;
    });
  }

  /** Resolves with the task once `isOver` says so, or as it then stands when `signal` aborts. */
  async wait(
    taskId: string,
    isOver: (task: TaskOutline) => boolean,
    signal: AbortSignal,
  ): Promise<TaskOutline> {
    let latest = this.get(taskId);
    return new Promise((resolve) => {
      const check = (task: TaskOutline = latest): void => {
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

  /** That of a card that has been sent, until its end is stored. */
  protected abstract standingOf(cardId: string): Standing | undefined;

  /** Overwrites a task's text, and tells everyone what is left. */
  protected async erase(taskId: string): Promise<void> {
    await this.cards.erase(taskId);
    // Each card as it is at that moment, since a task that is running moves on between slices.
    for (const { id } of this.cards.ofTask(taskId)) {
      const card = this.cards.get(id);
      if (card) this.#announceCard(this.asItStands(card));
      await nextSlice();
    }
    const cards = this.cardsOf(taskId);
    if (cards.length > 0) this.announce(this.outline(cards), []);
  }

  protected cardsOf(taskId: string): CardOutline[] {
    return this.cards.ofTask(taskId).map((card) => this.asItStands(card));
  }

  /** As stored, but a running card says what its turn waits for. */
  protected asItStands<Stored extends CardOutline>(card: Stored): Stored {
    const standing = card.status === "running" ? this.standingOf(card.id) : undefined;
    const isOpen = standing?.status === "queued" || standing?.status === "running";
    return isOpen ? { ...card, message: standing.message } : card;
  }

  protected announce({ cards: _, ...summary }: TaskOutline, changed: Card[]): void {
    for (const card of changed) this.#announceCard(card);
    this.publish("task.changed", summary, { workspace: summary.workspace });
  }

  #announceCard(card: Card): void {
    this.publish("card.changed", card, { workspace: card.workspace, agentId: card.to });
  }
}
