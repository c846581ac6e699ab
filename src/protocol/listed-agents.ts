// What a front end can tell from a workspace's list of agents.
import type { AgentStatus } from "./state.js";

/** The id of the agent that has this id or, failing that, this name. */
export function idOf(agents: AgentStatus[], named: string): string {
  const found = agents.find(({ id }) => id === named) ?? agents.find(({ name }) => name === named);
  return found?.id ?? named;
}

/** It stands for a definition of which flickmux can start another instance. */
export function canHaveMore({ definitionId, kind }: AgentStatus): boolean {
  return !definitionId && kind !== "mailbox" && kind !== "desktop";
}
