import type { Agent } from "../agents/agent.js";
import { refuse } from "../protocol/errors.js";
import { progressOf } from "../workspaces/drafts.js";
import type { ActionDefinition } from "./action.js";

export function toggle(part: "menu" | "sidebar"): ActionDefinition {
  return {
    isAtDesk: true,
    run({ place }) {
      const set = (open: boolean): string => {
        place.setControl(part, open);
        return `${part === "menu" ? "Menu" : "Sidebar"} ${open ? "open" : "closed"}`;
      };
      const before = place.controls[part];
      return { message: set(!before), undo: () => set(before) };
    },
  };
}

/** Adds a pane or, once there is no room or no agent left, goes back to one. */
export const split: ActionDefinition = {
  run({ workspace }) {
    const set = (agents: readonly Agent[]): string => {
      workspace.setPanes(agents.filter((agent) => workspace.agents.includes(agent)));
      return (
        workspace.panes.agents.map(({ definition }) => definition.name).join(" | ") || "One pane"
      );
    };
    const before = workspace.panes.agents;
    const next = workspace.panes.withOneMore(workspace.active, workspace.following);
    if (before.length + next.length === 0) refuse("There is no other agent to show");
    return { message: set(next), undo: () => set(before) };
  },
};

/** Sends the active agent's draft, or else what the user has typed into the agent itself. */
export const submit: ActionDefinition = {
  async run({ workspace, subject: agent, publish }) {
    const { name } = agent.definition;
    const draft = workspace.drafts.of(agent);
    let message = `Sent to ${name}`;
    if (draft.trim() !== "") {
      const ask = workspace.drafts.submit(agent, draft);
      await ask.dispatched;
      message = progressOf(agent, ask.turn);
    } else if (agent.state !== "idle" && agent.state !== "working") {
      refuse(
        agent.state === "blocked" ? `${name} is waiting for an answer` : `${name} is not ready`,
      );
    } else if (agent.halfTyped) {
      agent.type("\r");
    } else {
      refuse("There is nothing to submit");
    }
    publish("panel.submit", {}, workspace.scope(agent));
    return { message };
  },
};
