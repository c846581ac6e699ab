import type { Agent } from "../agents/agent.js";
import { refuse } from "../protocol/errors.js";
import type { Card } from "../protocol/tasks.js";
import type { Budget } from "../protocol/usage.js";
import type { Cards } from "../store/cards.js";
import type { Draft, Place } from "./chain.js";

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

/** Where an order's card stands. `limit` is the usual number of turns, which an agent cannot raise. */
export function placeOf(
  { asker, parent, maxTurns, taskId }: Order,
  cards: Cards,
  limit: number,
): Place {
  const turnId = asker?.turns.latestTurn?.id;
  const inChain = (turnId && cards.get(turnId)) || parent;
  // An interrupted agent may get a call out before it stops.
  if (inChain?.status === "cancelled") refuse("The task that this belongs to was cancelled.");
  if (inChain) return { parent: inChain };
  return { maxTurns: asker ? Math.min(maxTurns ?? limit, limit) : (maxTurns ?? limit), taskId };
}
