import type { remoteMethods } from "../protocol/methods/remotes.js";
import type { Method } from "../protocol/methods.js";
import type { Parts } from "./parts.js";
import type { Caller, Handlers } from "./requests.js";

export function remoteHandlers({
  remotes,
  workspaces,
}: Parts): Handlers<keyof typeof remoteMethods> {
  return {
    "remote.connect": async ({ name }) => {
      const { machine } = (await remotes.load()).directory.get(name);
      await machine.connect();
      return machine.status;
    },

    "agent.locate": ({ workspace, agent }) => {
      const { folder, id } = workspaces.find(workspace).agent(agent);
      return { workspace: folder, agentId: id };
    },
  };
}

/** The same handlers, less the requests that are for another machine, which go there. */
export function acrossMachines(handlers: Handlers, { remotes }: Parts): Handlers {
  type Handler = (request: { workspace?: string | null }, caller: Caller) => unknown;
  const routed = Object.entries(handlers).map(([method, here]): [string, Handler] => [
    method,
    (request, caller) =>
      remotes.loaded?.gateway.route(method as Method, request, caller) ??
      (here as Handler)(request, caller),
  ]);
  return Object.fromEntries(routed) as unknown as Handlers;
}
