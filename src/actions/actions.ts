import type { Workspace } from "../agents/workspace.js";
import type { ActionName, PanelAction } from "../protocol/actions.js";
import type { Publish } from "../protocol/events.js";

export interface ActionContext {
  workspace: Workspace;
  publish: Publish;
}

/** Does the action and says in a few words what came of it. */
type Action = (context: ActionContext) => string;

function step(steps: number): Action {
  return ({ workspace }) => {
    const agent = workspace.neighbour(steps);
    workspace.switchTo(agent);
    return `→ ${agent.definition.name}`;
  };
}

function announce(topic: PanelAction): Action {
  return ({ workspace, publish }) => {
    publish(topic, {}, workspace.scope());
    return topic;
  };
}

export const actions: Record<ActionName, Action> = {
  "agent.next": step(1),
  "agent.previous": step(-1),
  "panel.submit": announce("panel.submit"),
  "panel.menu": announce("panel.menu"),
  "panel.sidebar": announce("panel.sidebar"),
  "session.clear": announce("session.clear"),
  "reply.copy": announce("reply.copy"),
};
