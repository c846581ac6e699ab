import type { Agent } from "../agents/agent.js";
import type { Workspaces } from "../workspaces/workspaces.js";

/** The agent that a request comes from. What the user types in a shell agent is the user's. */
export function askerOf(workspaces: Workspaces, caller: string | null | undefined): Agent | null {
  const agent = workspaces.agents.find(({ token }) => token === caller);
  const byHand =
    agent?.definition.kind === "terminal" && agent.turns.latestTurn?.origin === "typed";
  return agent && !byHand ? agent : null;
}
