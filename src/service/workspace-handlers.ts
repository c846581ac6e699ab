import { basename } from "node:path";
import { refuse } from "../protocol/errors.js";
import type { workspaceMethods } from "../protocol/methods/workspaces.js";
import { askerOf } from "./asker.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";

export function workspaceHandlers({
  workspaces,
  environments,
  config,
  remotes,
  surroundings: { frontEnds, places },
}: Parts): Handlers<keyof typeof workspaceMethods> {
  return {
    "workspace.open": ({ workspace, environment, caller }) => {
      const opened = workspaces.find(workspace);
      const { folder, agents } = opened;
      opened.enlist();
      const inUse =
        environments.hasOpener(folder) &&
        agents.some((agent) => agent.isSpawning || agent.status.pid);
      if (!environment || inUse || askerOf(workspaces, caller)) return { accepted: false };
      const { PATH } = environments.widest;
      environments.setOpener(folder, environment);
      // Without a list of agents, they are looked for on the PATH.
      if (environments.widest.PATH !== PATH) config.reload();
      return { accepted: true };
    },

    "workspace.list": async () => {
      await workspaces.spawned();
      const here = workspaces.all.map(({ folder, active, agents }) => ({
        folder,
        activeAgent: active.id,
        agents: agents.map((agent) => agent.status),
      }));
      return {
        workspaces: [...here, ...(remotes.loaded?.listing ?? [])],
        current: places.current.folder,
        attention: workspaces.queue.entries,
        ...remotes.state,
      };
    },

    "workspace.close": async (request) => {
      const workspace = workspaces.listed(request.workspace);
      const { folder, agents } = workspace;
      if (askerOf(workspaces, request.caller)) refuse("Only the user can close a workspace.");
      const busy = agents.filter((agent) => !agent.atRest).map(({ id }) => id);
      if (busy.length > 0 && !request.force) {
        refuse(
          `Still at work in ${basename(folder)}: ${busy.join(", ")}. To interrupt that, add --force.`,
        );
      }
      const next = workspaces.after(workspace);
      frontEnds.evacuate(folder, next.folder);
      await workspaces.close(workspace, next);
      environments.forgetOpener(folder);
      return { folder };
    },
  };
}
