import type { EventTopic, Publish, ServiceEvent } from "../protocol/events.js";
import { limits } from "../protocol/limits.js";
import { Publisher } from "../transport/publisher.js";
import { watchClock } from "./clock-watch.js";

/** Publishes events and keeps the latest for clients that missed some. */
export class EventLog {
  readonly publisher: Publisher = new Publisher();
  readonly #recent: ServiceEvent[] = [];
  readonly #listeners: ((topic: EventTopic, payload: unknown) => void)[] = [];
  readonly #checkClock = watchClock();

  readonly publish: Publish = (topic, payload, scope) => {
    this.#checkClock();
    const message = this.publisher.publish(topic, { ...scope, payload });
    this.#recent.push({ topic, ...message } as ServiceEvent);
    if (this.#recent.length > limits.retainedEvents) this.#recent.shift();
    for (const listener of this.#listeners) listener(topic, payload);
  };

  listen(listener: (topic: EventTopic, payload: unknown) => void): void {
    this.#listeners.push(listener);
  }

  /** What a command printed, if it has ended and the event of that is still at hand. */
  outputOf(runId: string): string | undefined {
    for (const { topic, payload } of this.#recent) {
      if (topic === "run.finished" && payload.runId === runId) return payload.output;
    }
  }

  /** The events after `seq`, or null when they are not all at hand. */
  since(epoch: string, seq: number): ServiceEvent[] | null {
    const missed = this.publisher.seq - seq;
    if (epoch !== this.publisher.epoch || missed < 0 || missed > this.#recent.length) return null;
    return this.#recent.slice(this.#recent.length - missed);
  }
}
