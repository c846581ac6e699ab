import { hash } from "node:crypto";
import type { delegationMethods } from "../protocol/methods/delegation.js";
import type { AgentStatus } from "../protocol/state.js";
import type { Workspace } from "../workspaces/workspace.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";

/** A watcher is not pinged, or every idle MCP server would wake each second. So one that has gone is kept this long. */
const watchMs = 3_600_000;

const delegable = ({ agents }: Workspace): AgentStatus[] =>
  agents.map(({ status }) => status).filter((status) => status.delegable);

const versionOf = (workspace: Workspace): string =>
  hash("sha256", JSON.stringify(delegable(workspace).map(({ id, name }) => [id, name])));

export function delegationHandlers({
  workspaces,
  events,
}: Parts): Handlers<keyof typeof delegationMethods> {
  const watchers = new Set<() => void>();
  events.listen((topic) => {
    if (topic === "agents.changed" || topic === "workspaces.changed")
      for (const check of watchers) check();
  });

  return {
    "delegation.list": (request) => {
      const workspace = workspaces.find(request.workspace);
      return {
        workspace: workspace.folder,
        agents: delegable(workspace).map(({ id, name, kind, state, worktree }) => ({
          id,
          name,
          kind,
          state,
          ...(worktree && { worktree }),
        })),
        version: versionOf(workspace),
      };
    },

    "delegation.watch": ({ workspace: named, version }) =>
      new Promise((resolve) => {
        const folder = named ?? workspaces.current.folder;
        const end = (changed: boolean): void => {
          clearTimeout(timer);
          watchers.delete(check);
          resolve({ changed });
        };
        const check = (): void => {
          const workspace = workspaces.all.find((one) => one.folder === folder);
          if (workspace && versionOf(workspace) !== version) end(true);
        };
        const timer = setTimeout(end, watchMs, false).unref();
        watchers.add(check);
        check();
      }),
  };
}
