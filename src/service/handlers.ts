import { perform, raiseFor } from "../actions/actions.js";
import { cliFile } from "../platform/installation.js";
import type { State } from "../protocol/state.js";
import type { Workspace } from "../workspaces/workspace.js";
import { agentHandlers } from "./agent-handlers.js";
import { changeHandlers } from "./change-handlers.js";
import { delegationHandlers } from "./delegation-handlers.js";
import { fileHandlers } from "./file-handlers.js";
import { gestureHandlers } from "./gesture-handlers.js";
import { historyHandlers } from "./history-handlers.js";
import { instanceHandlers } from "./instance-handlers.js";
import type { Parts } from "./parts.js";
import { permissionHandlers } from "./permission-handlers.js";
import { remoteHandlers } from "./remote-handlers.js";
import type { Handlers } from "./requests.js";
import { scriptHandlers } from "./script-handlers.js";
import { taskHandlers } from "./task-handlers.js";
import { terminalHandlers } from "./terminal-handlers.js";
import { toolHandlers } from "./tool-handlers.js";
import { traceHandlers } from "./trace-handlers.js";
import { usageHandlers } from "./usage-handlers.js";
import { workspaceHandlers } from "./workspace-handlers.js";

export function createHandlers(parts: Parts): Handlers {
  const { config, events, workspaces, input, environments, shutdown, surroundings, focus } = parts;
  const { places } = surroundings;

  function stateOf(workspace: Workspace): State {
    return {
      ...parts.sharedState(),
      workspace: workspace.folder,
      activeAgent: workspace.active.id,
      agents: workspace.agents.map((agent) => agent.status),
      panel: workspace.controls,
      panes: workspace.panes.ids,
      drafts: workspace.drafts.all,
    };
  }

  return {
    ...terminalHandlers(parts),
    ...scriptHandlers(parts),
    ...gestureHandlers(parts),
    ...agentHandlers(parts),
    ...instanceHandlers(parts),
    ...changeHandlers(parts),
    ...fileHandlers(parts),
    ...permissionHandlers(parts),
    ...workspaceHandlers(parts),
    ...remoteHandlers(parts),
    ...historyHandlers(parts),
    ...toolHandlers(parts),
    ...traceHandlers(parts),
    ...taskHandlers(parts),
    ...usageHandlers(parts),
    ...delegationHandlers(parts),

    "state.get": async ({ workspace }) => {
      await workspaces.spawned();
      return stateOf(workspaces.find(workspace));
    },

    "events.since": ({ workspace, epoch, seq }) => {
      const missed = events.since(epoch, seq);
      return missed ? { events: missed } : { snapshot: stateOf(workspaces.find(workspace)) };
    },

    "subscription.wait": async ({ socket, marker }) => {
      if (socket === "events") await events.publisher.joined(marker);
      else await input.process.call("joined", marker);
      return {};
    },

    "service.get": () => ({
      pid: process.pid,
      script: cliFile,
      node: parts.node.status,
      host: parts.host.process,
    }),

    "service.stop": () => {
      setImmediate(() => shutdown.abort());
      return {};
    },

    "service.restart": async ({ node, script }) => {
      await parts.replacement.request({
        node: node ?? process.execPath,
        script: script ?? cliFile,
      });
      return {};
    },

    "display.offer": async ({ display, source }) => {
      if (await input.offerDisplay(display, source)) await environments.moveTo(display);
      parts.tellOfLastGoodCopy();
      return input.status;
    },

    "input.pause": async ({ paused }) => {
      await input.update({ paused });
      return input.status;
    },

    "panel.set": ({ workspace, part, open }) => {
      places.use(workspace).setControl(part, open);
      return {};
    },

    "focus.set": async (request, { peer }) => {
      await focus.take(peer, request);
      return {};
    },

    "areas.set": async (request, { peer }) => {
      (await parts.docking.load())?.take(peer, request);
      return {};
    },

    "action.run": async (request, { peer }) => {
      const place = places.use(request.workspace);
      const aim = places.aimAt(place, request.on ?? place.activeId);
      const [confined, askedBy] = [Boolean(request.workspace), peer.id];
      const { fields } = request;
      const context = { ...surroundings, ...aim, confined, askedBy, fields, window: null };
      const effect = await perform(context, request);
      if (effect.bringsUp && !confined) raiseFor(context, effect);
      const undoId = surroundings.undo.idOf(effect);
      return { message: effect.message, ...(undoId && { undoId }) };
    },

    "action.undo": async ({ undoId }) => ({
      message: await surroundings.undo.reverse(surroundings.undo.find(undoId)),
    }),

    "config.reload": async () => {
      config.reload();
      await Promise.all([input.configured, parts.remotes.configure()]);
      return {};
    },
  };
}
