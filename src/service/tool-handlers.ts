import { rootOf } from "../config/project-root.js";
import { refuse } from "../protocol/errors.js";
import type { toolMethods } from "../protocol/methods/tools.js";
import type { Checkout } from "../tools/catalog.js";
import { askerOf } from "./asker.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";

export function toolHandlers({
  workspaces,
  shutdown,
  surroundings: { tools },
}: Parts): Handlers<keyof typeof toolMethods> {
  /** It opens no workspace, or a waiting MCP server would bring back one that has been closed. */
  function checkoutOf(folder: string | null | undefined): Checkout {
    const root = rootOf(folder || workspaces.current.folder);
    return { root, workspace: workspaces.rootOf(root) };
  }

  return {
    "tool.list": async ({ workspace, servers, caller }) => {
      const [toolbox, checkout] = [await tools(), checkoutOf(workspace)];
      if (!askerOf(workspaces, caller))
        return servers ? toolbox.listWithServers(checkout) : toolbox.catalog.list(checkout);
      const all = (await toolbox.catalog.list(checkout)).tools;
      return { tools: all.filter(({ state }) => state === "ready"), problems: [] };
    },

    "tool.run": async ({ workspace, name, arguments: args, caller }, { peer }) => {
      if (askerOf(workspaces, caller))
        refuse("An agent runs its tools itself, through flickmux mcp or flickmux tools run.");
      const cancel = new AbortController();
      const abort = (): void => cancel.abort();
      const unwatch = peer.onGone(abort);
      shutdown.signal.addEventListener("abort", abort);
      try {
        const call = await (await tools()).prepare(checkoutOf(workspace), name, args ?? {});
        return await call(cancel.signal);
      } catch (error) {
        return cancel.signal.aborted ? refuse(`${name} was cancelled.`) : Promise.reject(error);
      } finally {
        unwatch();
        shutdown.signal.removeEventListener("abort", abort);
      }
    },

    "tool.approve": async ({ workspace, name, digest, caller }) => {
      // Also from a shell that the user types in, since a coding agent may be running there.
      if (caller) refuse("Only the user can approve a tool. Use a terminal outside flickmux.");
      await (await tools()).catalog.approve(checkoutOf(workspace), name, digest);
      return {};
    },

    "tool.revoke": async ({ workspace, name }) => ({
      revoked: (await tools()).catalog.revoke(checkoutOf(workspace), name),
    }),

    "tool.offer": async ({ workspace, version }) =>
      (await tools()).catalog.offer(checkoutOf(workspace), version),

    "tool.get": async ({ workspace, name }) =>
      (await tools()).catalog.get(checkoutOf(workspace), name),
  };
}
