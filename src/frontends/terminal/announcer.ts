import type { Card, ServiceEvent, State } from "../../client/index.js";
import { shortName } from "../../protocol/task-words.js";
import { isUnsent } from "../../protocol/unsent.js";
import type { Desk } from "./desk.js";
import { senderOf } from "./side-by-side.js";

/** Makes notices of the events of the workspace on show. */
export class Announcer {
  /** The card that each agent is working on. */
  readonly cards = new Map<string, Card>();
  /** Those that stopped in view. Any other that is in view and `stopped` is just being started. */
  readonly stopped = new Set<string>();

  constructor(private readonly desk: Desk) {}

  forget(): void {
    this.cards.clear();
    this.stopped.clear();
  }

  hear({ topic, payload, agentId }: ServiceEvent, state: State): void {
    const { notices, stage } = this.desk;
    if (topic === "gesture.handled") notices.show(`${payload.gesture}: ${payload.message}`);
    if (topic === "turn.changed" && isUnsent(payload))
      notices.alarm(`${agentId}: ${payload.message}`);
    if (topic === "agent.changed") {
      if (payload.state === "stopped" && stage.paneOf(payload.id)) this.stopped.add(payload.id);
      else this.stopped.delete(payload.id);
    }
    if (topic === "card.changed") this.#onCard(payload, state);
    if (topic === "run.failed") {
      // The line is cut at the terminal's edge, so the latest output goes first.
      const lines = payload.lastOutput.split("\n").filter(Boolean).reverse();
      notices.alarm([payload.reason, ...lines].join(" · "));
    }
  }

  #onCard(card: Card, state: State): void {
    const { cards } = this;
    const isKnown = cards.get(card.to)?.id === card.id;
    if (card.status !== "running") {
      if (isKnown) cards.delete(card.to);
    } else if (!isKnown) {
      cards.set(card.to, card);
      const target = this.desk.statusOf(card.to)?.name ?? shortName(card.to, card.workspace);
      this.desk.notices.offer(`${senderOf(card, state)} → ${target}: ${card.title}`);
    }
  }
}
