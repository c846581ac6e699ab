import type { Agent } from "../agents/agent.js";

/** Puts an agent to sleep once it has been idle and out of view for long enough. */
export function sleepWhenUnused(agent: Agent, isShown: () => boolean): void {
  let timer: NodeJS.Timeout | undefined;

  /** If its own work keeps it awake, nothing will tell when that ends, so it is asked again. */
  function putToSleep(): void {
    const asked = timer;
    void agent.sleep(() => timer === asked);
    if (agent.definition.sleep !== "never") timer?.refresh();
  }

  agent.on("changed", () => {
    if (agent.state !== "idle" || isShown() || !agent.atRest) {
      clearTimeout(timer);
      timer = undefined;
    } else {
      timer ??= setTimeout(putToSleep, agent.definition.sleepAfterMs).unref();
    }
  });
}
