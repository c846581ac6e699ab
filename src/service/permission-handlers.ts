import { answerRequest } from "../agents/permissions/answer.js";
import { refuse } from "../protocol/errors.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";

export function permissionHandlers({ workspaces }: Parts): Handlers<"permission.answer"> {
  return {
    "permission.answer": async ({ workspace, agent, request, allow, caller }) => {
      // Also from a shell that the user types in, since a coding agent may be running there.
      if (caller) refuse("Only the user can answer a permission request.");
      await answerRequest(workspaces.find(workspace).agent(agent), request, allow);
      return {};
    },
  };
}
