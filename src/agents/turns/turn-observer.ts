import type { Turn } from "../../protocol/turns.js";
import type { AgentInstance } from "../../store/instances.js";

/** Work that goes before or after every turn. A failure is logged, and the turn goes on. */
export interface TurnObserver {
  /**
   * A prompt of ours waits for it, and may yet end unsent. One that the user typed is under way
   * already, and a plain program's has no text until its end.
   */
  beforeStart?(turn: Turn, agent: AgentInstance): Promise<void> | void;
  /** The turn is stored and its caller answered. The agent's next prompt waits for it. */
  afterEnd?(turn: Turn, agent: AgentInstance): Promise<void> | void;
}

/** Null if none of them has anything to wait for. */
export function observe(
  observers: readonly TurnObserver[],
  moment: keyof TurnObserver,
  turn: Turn,
  agent: AgentInstance,
): Promise<unknown> | null {
  const pending = observers.flatMap((observer) => {
    try {
      return observer[moment]?.(turn, agent)?.catch(console.error) ?? [];
    } catch (error) {
      console.error(error);
      return [];
    }
  });
  return pending.length > 0 ? Promise.all(pending) : null;
}
