import { setTimeout as delay } from "node:timers/promises";
import { FlickmuxError } from "../protocol/errors.js";
import type { RequestId } from "../protocol/frames.js";
import { limits } from "../protocol/limits.js";
import type { Method } from "../protocol/methods.js";
import type { Peer } from "../transport/control-server.js";
import { Viewer } from "../workspaces/viewer.js";
import type { Workspace } from "../workspaces/workspace.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";
import { refuseIfChanged, Typists } from "./typists.js";

/** A typist does not wait for its answer, which would get in the way of the echo. */
const confirmAfterMs = 3;

interface Stream {
  workspace: Workspace;
  viewer: Viewer;
  close(): void;
}

export function terminalHandlers({
  workspaces,
  host,
}: Parts): Handlers<Extract<Method, `terminal.${string}`>> {
  const streams = new Map<string, Stream>();
  const typists = new Typists(host);
  const keyOf = (peer: Peer, id: RequestId): string => `${peer.id} ${id}`;

  function streamOf(peer: Peer, id: RequestId): Stream {
    const stream = streams.get(keyOf(peer, id));
    if (stream) return stream;
    throw new FlickmuxError("unknown_stream", `No stream has the id ${id}. Use terminal.open.`);
  }

  return {
    "terminal.open": async (request, { peer, requestId: id }) => {
      const key = keyOf(peer, id);
      const workspace = workspaces.use(request.workspace);
      const viewer = new Viewer(
        request,
        (payload) => peer.send({ type: "stream", id, payload }),
        request.scrollback ?? 0,
      );
      const unwatch = peer.onGone(close);
      function close(): void {
        unwatch();
        streams.delete(key);
        workspace.viewers.remove(viewer);
      }
      streams.get(key)?.close();
      streams.set(key, { workspace, viewer, close });
      workspace.viewers.add(viewer, request.usedAt);
      await viewer.shown();
      return {};
    },

    "terminal.resize": async ({ stream, cols, rows }, { peer }) => {
      const { workspace, viewer } = streamOf(peer, stream);
      viewer.size = { cols, rows };
      workspace.viewers.use(viewer);
      await viewer.shown();
      return {};
    },

    "terminal.credit": ({ stream, bytes }, { peer }) => {
      const { workspace, viewer } = streamOf(peer, stream);
      viewer.grant(workspace.active, bytes);
      return {};
    },

    "terminal.close": ({ stream }, { peer }) => {
      streamOf(peer, stream).close();
      return {};
    },

    "terminal.write": async (request, { peer }) => {
      const stream = request.stream == null ? null : streamOf(peer, request.stream);
      stream?.workspace.viewers.use(stream.viewer);
      const workspace = workspaces.use(stream?.workspace.folder ?? request.workspace);
      const agent = workspace.agent(request.agent);
      const { stamp } = request;
      if (stamp && typists.isRepeat(stamp)) return {};
      if (stamp?.seen) refuseIfChanged(agent.status, stamp.seen);
      agent.type(request.data);
      if (stamp) typists.typed(stamp);
      await host.delivered();
      if (stamp) await delay(confirmAfterMs);
      return {};
    },

    "terminal.read": async ({ workspace, agent, format }) => {
      const { screen } = workspaces.find(workspace).agent(agent);
      const { cols, rows } = screen.terminal;
      const data =
        format === "text" ? screen.textInSlices() : screen.snapshotInSlices(limits.scrollbackLines);
      return { data: await data, cols, rows };
    },
  };
}
