import type { Agent } from "../agents/agent.js";
import type { Workspace } from "../workspaces/workspace.js";
import type { Effect } from "./undo-stack.js";

export function switchTo(workspace: Workspace, agent: Agent): Effect {
  const from = workspace.active;
  workspace.switchTo(agent);
  const message = `→ ${agent.definition.name}`;
  if (agent === from) return { message };
  return {
    message,
    // The agent may have been closed since, or left agents.json.
    undo: () =>
      workspace.agents.includes(from)
        ? switchTo(workspace, from).message
        : `nothing, as ${from.definition.name} is ${from.status.definitionId ? "closed" : "no longer in agents.json"}`,
  };
}
