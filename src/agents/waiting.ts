import { once } from "node:events";
import type { Agent } from "./agent.js";

/** Time for a prompt that has nothing in its way to be sent. */
const sendingMs = 2000;

/** Looks at once, and then after each such event. Returns whether it came true before `signal` aborted. */
export async function until(
  agent: Agent,
  event: "changed" | "output",
  isTrue: (heard: boolean) => boolean,
  signal: AbortSignal,
): Promise<boolean> {
  for (let heard = false; !isTrue(heard); heard = true) {
    if (!(await once(agent, event, { signal }).catch(() => null))) return false;
  }
  return true;
}

/** Until it is neither starting nor working, and is not about to be. */
export async function untilResting(agent: Agent, signal: AbortSignal): Promise<void> {
  const isBusy = (): boolean =>
    agent.state === "starting" || agent.state === "working" || agent.isStopping;
  while (await until(agent, "changed", () => !isBusy(), signal)) {
    if (isBusy()) continue;
    if (agent.state !== "idle" || agent.turns.queued === 0) return;
    const soon = new AbortController();
    const giveUp = (): void => soon.abort();
    const timer = setTimeout(giveUp, sendingMs);
    signal.addEventListener("abort", giveUp, { signal: soon.signal });
    const hasBegun = await until(agent, "changed", () => agent.state !== "idle", soon.signal);
    clearTimeout(timer);
    giveUp();
    if (!hasBegun) return;
  }
}
