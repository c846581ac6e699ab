import { actions } from "../actions/actions.js";
import type { Dispatcher } from "../actions/dispatcher.js";
import type { Workspace } from "../agents/workspace.js";
import type { Workspaces } from "../agents/workspaces.js";
import type { Supervisor } from "../input/supervisor.js";
import { applyDisplay } from "../platform/display.js";
import type { State } from "../protocol/state.js";
import type { EventLog } from "./event-log.js";
import { gestureHandlers } from "./gesture-handlers.js";
import type { Handlers } from "./requests.js";
import { terminalHandlers } from "./terminal-handlers.js";

export interface Parts {
  events: EventLog;
  workspaces: Workspaces;
  dispatcher: Dispatcher;
  input: Supervisor;
  /** The environment that agents start with. */
  env: NodeJS.ProcessEnv;
  reload(): Promise<void>;
  stop(): void;
}

export function createHandlers(parts: Parts): Handlers {
  const { events, workspaces, input, env, reload, stop } = parts;
  const frontEnds = new Set<string>();

  function stateOf(workspace: Workspace): State {
    return {
      epoch: events.publisher.epoch,
      seq: events.publisher.seq,
      workspace: workspace.folder,
      activeAgent: workspace.active.id,
      agents: workspace.agents.map((agent) => agent.status),
      input: input.status,
    };
  }

  return {
    ...terminalHandlers(workspaces),
    ...gestureHandlers(parts),

    "state.get": ({ workspace }) => stateOf(workspaces.find(workspace)),

    "events.since": ({ workspace, epoch, seq }) => {
      const missed = events.since(epoch, seq);
      return missed ? { events: missed } : { snapshot: stateOf(workspaces.find(workspace)) };
    },

    "subscription.wait": async ({ socket, marker }) => {
      if (socket === "events") await events.publisher.joined(marker);
      else await input.process.call("joined", marker);
      return {};
    },

    "service.stop": () => {
      setImmediate(stop);
      return {};
    },

    "display.offer": async ({ display }) => {
      if (await input.offerDisplay(display)) applyDisplay(env, display);
      return input.status;
    },

    "focus.set": ({ workspace, focus }, { peer }) => {
      workspaces.setFocus(peer.id, workspaces.find(workspace), focus);
      if (!frontEnds.has(peer.id)) {
        frontEnds.add(peer.id);
        peer.onGone(() => {
          frontEnds.delete(peer.id);
          workspaces.forgetFrontEnd(peer.id);
        });
      }
      return {};
    },

    "agent.switch": (request) => {
      const workspace = workspaces.use(request.workspace);
      const agent = workspace.agent(request.agent);
      const restart = agent.status.state === "exited";
      workspace.switchTo(agent);
      if (restart) agent.start();
      return agent.status;
    },

    "action.run": ({ workspace, action }) => ({
      message: actions[action]({ workspace: workspaces.use(workspace), publish: events.publish }),
    }),

    "config.reload": () => reload().then(() => ({})),
  };
}
