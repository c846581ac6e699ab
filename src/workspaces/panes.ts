import type { Agent } from "../agents/agent.js";
import { limits } from "../protocol/limits.js";

/** The agents that are side by side: none, or two or three of which one is the active agent. */
export class Panes {
  agents: readonly Agent[] = [];

  get ids(): string[] {
    return this.agents.map(({ id }) => id);
  }

  set(agents: readonly Agent[]): void {
    const distinct = [...new Set(agents)];
    this.agents = distinct.length < 2 ? [] : distinct;
  }

  /** An agent that has no pane takes that of the one that was active. */
  onSwitch(from: Agent, to: Agent): void {
    if (!this.agents.includes(to)) this.#replace(from, to);
  }

  /** With the first of `others` that has no pane yet or, if there is no room or no such agent, none. */
  withOneMore(active: Agent, others: readonly Agent[]): Agent[] {
    const shown = this.agents.length > 0 ? this.agents : [active];
    const next = others.find((agent) => !shown.includes(agent) && !agent.definition.byMail);
    return next && shown.length < limits.panes ? [...shown, next] : [];
  }

  /**
   * Gives an agent that has been handed work the pane of one that has nothing to show. The active
   * agent keeps its own, since the user may be typing there.
   */
  reveal(target: Agent, active: Agent): void {
    if (this.agents.includes(target) || target.definition.byMail) return;
    const resting = this.agents.filter((agent) => agent !== active && agent.atRest);
    // The one that worked last may be the one that handed this on.
    const [idlest] = resting.sort((a, b) => a.turns.endedAt - b.turns.endedAt);
    if (idlest) this.#replace(idlest, target);
  }

  #replace(old: Agent, next: Agent): void {
    this.agents = this.agents.map((agent) => (agent === old ? next : agent));
  }
}
