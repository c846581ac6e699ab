import type { Agent } from "../agents/agent.js";
import { refuse } from "../protocol/errors.js";
import type { Workspace } from "../workspaces/workspace.js";
import type { ActionDefinition } from "./action.js";
import type { Effect } from "./undo-stack.js";

export function switchTo(workspace: Workspace, agent: Agent): Effect {
  const from = workspace.active;
  workspace.switchTo(agent);
  const message = `→ ${agent.definition.name}`;
  if (agent === from) return { message };
  return {
    message,
    // The agent may have left agents.json since.
    undo: () =>
      workspace.agents.includes(from)
        ? switchTo(workspace, from).message
        : `nothing, as ${from.definition.name} is no longer in agents.json`,
  };
}

export function step(steps: number): ActionDefinition {
  return {
    run: ({ workspace }) => switchTo(workspace, workspace.neighbour(steps)),
  };
}

/** Goes to the next agent that waits for the user or, failing that, has a reply not yet seen. */
export const attend: ActionDefinition = {
  run({ workspace }) {
    const inOrder = [...workspace.following, workspace.active];
    const agent =
      inOrder.find(({ state }) => state === "blocked") ?? inOrder.find(({ unseen }) => unseen);
    return switchTo(workspace, agent ?? refuse("No agent needs you"));
  },
};
