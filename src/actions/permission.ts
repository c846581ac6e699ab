import { refuse } from "../protocol/errors.js";
import type { ActionDefinition } from "./action.js";
import { bringUp } from "./attention.js";

/** Brings up the agent that has waited longest for an answer. */
export function answerPermission(_allow: boolean): ActionDefinition {
  return {
    run(context) {
      const agent = context.workspaces.queue.agents.find(({ state }) => state === "blocked");
      return bringUp(context, agent ?? refuse("No agent is asking"));
    },
  };
}
