import { RemoteSettings } from "../config/remotes.js";
import { FlickmuxError } from "../protocol/errors.js";
import type { remoteMethods } from "../protocol/methods/remotes.js";
import type { Method } from "../protocol/methods.js";
import type { Peer } from "../transport/control-server.js";
import type { Parts } from "./parts.js";
import type { Caller, Handlers } from "./requests.js";

export function remoteHandlers({
  remotes,
  workspaces,
  environments,
}: Parts): Handlers<keyof typeof remoteMethods> {
  return {
    "remote.list": () => ({
      remotes: remotes.state.remotes ?? [],
      joiners: remotes.joiners?.list ?? [],
    }),

    "remote.try": async ({ name, destination, sshArgs, command, as, sshAgent }, { peer }) => {
      const fields = { destination, sshArgs: sshArgs ?? [], command: command ?? undefined };
      const { data: settings, error } = RemoteSettings.safeParse({
        ...fields,
        as: as ?? undefined,
      });
      if (error) throw new FlickmuxError("invalid_payload", error.issues[0]?.message ?? "");
      if (sshAgent) environments.offerSshAgent(sshAgent);
      const gone = new AbortController();
      const trying = remotes.try({ name, settings, signal: gone.signal });
      return { version: await trying.finally(peer.onGone(() => gone.abort())) };
    },

    "remote.join": async ({ name, identity }, { peer }) => {
      (await remotes.loadJoiners()).join(name, identity, peer);
      return {};
    },

    "remote.listen": async (_, { peer }) => (await remotes.loadJoiners()).wayOf(peer).listen(),

    "remote.answer": async (answer, { peer }) => {
      (await remotes.loadJoiners()).wayOf(peer).settle(answer);
      return {};
    },

    "remote.connect": async ({ name, sshAgent }) => {
      if (sshAgent) environments.offerSshAgent(sshAgent);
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
  remotes.serveVisitors(async (method, request, signal) =>
    handlers[method](request, { peer: visitorUntil(signal), requestId: 0, isVisitor: true }),
  );
  const routed = Object.entries(handlers).map(([method, here]): [string, Handler] => [
    method,
    (request, caller) =>
      remotes.joiners?.route(method as Method, request, caller) ??
      remotes.loaded?.gateway.route(method as Method, request, caller) ??
      (here as Handler)(request, caller),
  ]);
  return Object.fromEntries(routed) as unknown as Handlers;
}

/** Another machine, in the place of a client. It is sent no stream. */
function visitorUntil(gone: AbortSignal): Peer {
  return {
    id: "visitor",
    send: () => {},
    sendInSlices: async () => {},
    onGone(callback) {
      gone.addEventListener("abort", callback);
      return () => gone.removeEventListener("abort", callback);
    },
  };
}
