import { refuse } from "../protocol/errors.js";
import { progressOf } from "../workspaces/drafts.js";
import type { ActionDefinition } from "./action.js";

export function toggle(part: "menu" | "sidebar"): ActionDefinition {
  return {
    run({ workspace }) {
      const set = (open: boolean): string => {
        workspace.setControl(part, open);
        return `${part === "menu" ? "Menu" : "Sidebar"} ${open ? "open" : "closed"}`;
      };
      const before = workspace.controls[part];
      return { message: set(!before), undo: () => set(before) };
    },
  };
}

/** Sends the active agent's draft, or else what the user has typed into the agent itself. */
export const submit: ActionDefinition = {
  async run({ workspace, publish }) {
    const agent = workspace.active;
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
