import type { Agent } from "../agents/agent.js";
import { refuse } from "../protocol/errors.js";
import type { Workspace } from "../workspaces/workspace.js";
import type { ActionContext, ActionDefinition } from "./action.js";
import { switchTo } from "./switching.js";

/** What actions ask of src/docking. */
export interface Docks {
  /** Docks or raises the window of the active agent, and says which. It may start the application. */
  dock(agent: Agent, workspace: Workspace): Promise<string>;
  undock(agent: Agent): Promise<string>;
  /** The user has switched to the agent that was active already. */
  revisit(): void;
}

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
