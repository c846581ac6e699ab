import type { Agent } from "../agents/agent.js";
import { refuse } from "../protocol/errors.js";
import type { Workspace } from "../workspaces/workspace.js";
import type { ActionContext, ActionDefinition, Docks, Surroundings } from "./action.js";
import { switchTo } from "./switching.js";
import type { Effect } from "./undo-stack.js";

async function reach(context: ActionContext, named?: string): Promise<[Docks, Agent]> {
  const agent = named ? context.workspace.agent(named) : context.subject;
  const docks = agent.definition.window && (await context.docks());
  if (!docks) refuse(`${agent.definition.name} is no desktop agent, so it has no window to dock.`);
  return [docks, agent];
}

export const dock: ActionDefinition<"agent.dock"> = {
  async run(context, action) {
    const [docks, agent] = await reach(context, action.agent);
    switchTo(context.workspace, agent);
    return { message: await docks.dock(agent, context.workspace) };
  },
};

export const undock: ActionDefinition<"agent.undock"> = {
  async run(context, action) {
    const [docks, agent] = await reach(context, action.agent);
    return { message: await docks.undock(agent) };
  },
};

/** For a switch by name, which brings up a desktop agent's window even if it is active already. */
export function pick({ docks }: Surroundings, workspace: Workspace, agent: Agent): Effect {
  if (agent === workspace.active) docks()?.then((loaded) => loaded.revisit(), console.error);
  return switchTo(workspace, agent);
}
