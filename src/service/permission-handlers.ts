import { refuse } from "../protocol/errors.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";

export function permissionHandlers({ workspaces }: Parts): Handlers<"permission.answer"> {
  return {
    "permission.answer": (request) => {
      const { name } = workspaces.find(request.workspace).agent(request.agent).definition;
      return refuse(`${name} has no such request open.`);
    },
  };
}
