import type { Agent } from "../agents/agent.js";
import { FlickmuxError } from "../protocol/errors.js";
import { counted } from "../protocol/words.js";

/** An agent that is held up, in one of its turns, until another has answered. */
export interface Wait {
  waiter: { agent: Agent; turnId: string | undefined } | null;
  target: Agent;
}

/** Limits how many parts one turn of an agent farms out. */
export class PartCounts {
  readonly #parts = new WeakMap<Agent, { turnId: string | undefined; count: number }>();

  count(asker: Agent, most: number): void {
    const turnId = asker.turns.latestTurn?.id;
    const parts = this.#parts.get(asker);
    const count = parts && parts.turnId === turnId ? parts.count : 0;
    if (count >= most)
      throw new FlickmuxError(
        "refused",
        `One turn may hand out ${counted(most, "part")}, and this one has.`,
      );
    this.#parts.set(asker, { turnId, count: count + 1 });
  }
}

export function refuseDeadlock(asker: Agent, target: Agent, waits: boolean, all: Wait[]): void {
  const waitedFor = new Set([target]);
  for (const agent of waitedFor) {
    for (const { waiter, target: next } of all) {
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
