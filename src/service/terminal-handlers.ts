import { setTimeout as delay } from "node:timers/promises";
import type { Agent } from "../agents/agent.js";
import { FlickmuxError, refuse } from "../protocol/errors.js";
import type { RequestId } from "../protocol/frames.js";
import { limits } from "../protocol/limits.js";
import type { Method } from "../protocol/methods.js";
import type { Traits } from "../protocol/traits.js";
import { isByHand } from "../screen/keys.js";
import type { Peer } from "../transport/control-server.js";
import { Viewer } from "../workspaces/viewer.js";
import type { Workspace } from "../workspaces/workspace.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";
import { refuseIfChanged, showsPresence, Typists } from "./typists.js";

/** A typist does not wait for its answer, which would get in the way of the echo. */
const confirmAfterMs = 3;

interface Stream {
  id: RequestId;
  peer: Peer;
  workspace: Workspace;
  viewer: Viewer;
  takesBypass: boolean;
  close(): void;
}

export function terminalHandlers({
  workspaces,
  host,
  seats,
  backlog,
  focus,
}: Parts): Handlers<Extract<Method, `terminal.${string}` | "panes.set">> {
  const streams = new Map<string, Stream>();
  const typists = new Typists(host);
  const keyOf = (peer: Peer, id: RequestId): string => `${peer.id} ${id}`;

  function streamOf(peer: Peer, id: RequestId): Stream {
    const stream = streams.get(keyOf(peer, id));
    if (stream) return stream;
    throw new FlickmuxError("unknown_stream", `No stream has the id ${id}. Use terminal.open.`);
  }

  function describe(viewer: Viewer, traits: Traits | null | undefined): void {
    if (!traits || Object.keys(traits.colours).length === 0) return;
    viewer.traits = traits;
    backlog.keep("traits", () => seats.saveTraits(traits));
  }

  /** The user is at this front end. */
  function use({ workspace, viewer, peer }: Stream): void {
    workspace.viewers.use(viewer);
    workspaces.use(workspace.folder);
    focus.onKeys(peer);
  }

  function offerBypass(stream: Stream, agent: Agent): void {
    const grant = agent.terminal?.openBypass(stream, (keys) => isByHand(keys) && use(stream));
    const payload = grant && ({ kind: "bypass", agentId: agent.id, ...grant } as const);
    if (payload) stream.peer.send({ type: "stream", id: stream.id, payload });
  }

  return {
    "terminal.open": (request, { peer, requestId: id }) => {
      const key = keyOf(peer, id);
      const workspace = workspaces.use(request.workspace);
      const pinned = request.agent == null ? null : workspace.agent(request.agent);
      const viewer = new Viewer(request, (payload) => peer.send({ type: "stream", id, payload }), {
        ...request,
        pinned,
      });
      describe(viewer, request.traits);
      const unwatch = peer.onGone(close);
      function close(): void {
        unwatch();
        streams.delete(key);
        workspace.viewers.remove(viewer);
      }
      streams.get(key)?.close();
      streams.set(key, { id, peer, workspace, viewer, takesBypass: !!request.bypass, close });
      workspace.viewers.add(viewer, request.usedAt);
      return {};
    },

    "terminal.resize": ({ stream, cols, rows }, { peer }) => {
      const { workspace, viewer } = streamOf(peer, stream);
      viewer.size = { cols, rows };
      workspace.viewers.use(viewer);
      workspace.viewers.arrange();
      return {};
    },

    "terminal.describe": ({ stream, traits }, { peer }) => {
      const { workspace, viewer } = streamOf(peer, stream);
      describe(viewer, traits);
      workspace.viewers.arrange();
      return {};
    },

    "terminal.credit": ({ stream, bytes }, { peer }) => {
      streamOf(peer, stream).viewer.grant(bytes);
      return {};
    },

    "terminal.close": ({ stream }, { peer }) => {
      streamOf(peer, stream).close();
      return {};
    },

    "terminal.write": async (request, { peer }) => {
      const { data, stamp } = request;
      const stream = request.stream == null ? null : streamOf(peer, request.stream);
      const isPresent = stream !== null && showsPresence(request);
      if (isPresent) use(stream);
      const agent = (stream?.workspace ?? workspaces.use(request.workspace)).agent(request.agent);
      if (stamp && typists.isRepeat(stamp)) return {};
      if (stamp?.seen) refuseIfChanged(agent.status, stamp.seen);
      agent.type(data);
      if (stamp) typists.typed(stamp);
      if (isPresent && stream.takesBypass) offerBypass(stream, agent);
      await host.delivered();
      if (stamp) await delay(confirmAfterMs);
      // The next key may take the bypass, and the host reads its two sockets in any order.
      if (stream?.takesBypass) await host.obeyed();
      return {};
    },

    "terminal.stamp": (stamp) => {
      if (!typists.isRepeat(stamp)) typists.typed(stamp);
      return {};
    },

    "terminal.read": async ({ workspace, agent, format, scrollback }) => {
      const { screen } = workspaces.find(workspace).agent(agent);
      const { cols, rows } = screen.terminal;
      const lines = scrollback ?? limits.scrollbackLines;
      const data = format === "text" ? await screen.textInSlices(lines) : screen.snapshot(lines);
      return { data, cols, rows };
    },

    "panes.set": (request) => {
      const workspace = workspaces.use(request.workspace);
      const twice = request.agents.find((id, at) => request.agents.indexOf(id) !== at);
      if (twice) refuse(`${twice} is named twice, and an agent has only one pane.`);
      workspace.setPanes(request.agents.map((id) => workspace.agent(id)));
      return { panes: workspace.panes.ids };
    },
  };
}
