import type { Hop } from "../protocol/tasks.js";
import type { Workspaces } from "../workspaces/workspaces.js";
import type { Wait } from "./askers.js";

/** What holds for every hop of a relay. */
export interface Terms {
  waiter: Wait["waiter"];
  timeoutMs: number;
}

/** Those terms, as they pass to the next service with the card's prompt. */
export interface Sender {
  waiter: { agentId: string; workspace: string; turnId?: string } | null;
  /** Only if the stored card is erased, and has lost them. */
  hopsLeft?: Hop[];
}

/** The time is long enough for real work and for the user to answer a dialog. */
export const usualTerms: Terms = { waiter: null, timeoutMs: 3_600_000 };

export function senderOf({ waiter }: Terms, hopsLeft?: Hop[]): Sender {
  return {
    waiter: waiter && {
      agentId: waiter.agent.id,
      workspace: waiter.agent.folder,
      turnId: waiter.turnId,
    },
    hopsLeft,
  };
}

/** What the last service left with a card's prompt. */
export function inheritedWith(
  { sender, timeoutMs = usualTerms.timeoutMs }: { sender?: Sender; timeoutMs?: number },
  workspaces: Workspaces,
): { terms: Terms; hopsLeft?: Hop[] } {
  const { waiter, hopsLeft } = sender ?? {};
  const agent = waiter && workspaces.agentAt(waiter);
  return {
    terms: { waiter: agent ? { agent, turnId: waiter?.turnId } : null, timeoutMs },
    hopsLeft,
  };
}
