// The requests for another machine's workspace that are more than passed on.
import { refuse } from "../protocol/errors.js";
import type { RequestId } from "../protocol/frames.js";
import type { Method, ParsedRequestOf, RequestOf, ResponseOf } from "../protocol/methods.js";
import type { State } from "../protocol/state.js";
import type { Home } from "./home.js";
import type { Remote } from "./remote.js";
import type { Visit } from "./visit.js";
import { waitings } from "./waiting.js";

export interface FarRequest {
  home: Home;
  remote: Remote;
  /** With its machine's name. The payload has the path alone. */
  workspace: string;
  requestId: RequestId;
  visit(): Visit;
}

type FarHandlers = {
  [M in Method]?: (payload: ParsedRequestOf<M>, far: FarRequest) => Promise<ResponseOf<M>>;
};

export function passOn(method: Method, payload: object, { visit }: FarRequest): Promise<unknown> {
  const waiting = waitings[method] as
    | ((visit: Visit, payload: object) => Promise<unknown>)
    | undefined;
  return waiting
    ? waiting(visit(), payload)
    : visit().request(method, payload as RequestOf<Method>);
}

function stateOf({ home, remote, workspace }: FarRequest): State {
  const place = home.surroundings().places.find(workspace);
  const outline = remote.mirror.get(workspace) ?? refuse(`${workspace} has been closed.`);
  const { activeAgent, agents, panes, drafts } = outline;
  return {
    ...home.shared(),
    workspace,
    activeAgent,
    agents,
    panes,
    drafts,
    panel: place.controls,
  };
}

export const farHandlers: FarHandlers = {
  "state.get": async (_, far) => stateOf(far),

  "events.since": async ({ epoch, seq }, far) => {
    const events = far.home.eventsSince(epoch, seq);
    return events ? { events } : { snapshot: stateOf(far) };
  },

  "agent.locate": async ({ agent }, far) => ({
    workspace: far.workspace,
    agentId: far.remote.agent(stateOf(far), agent).id,
  }),

  /** The environment holds this machine's keys, and is of no use there. */
  "workspace.open": async ({ workspace }, { remote: { machine } }) => {
    if (machine.link) machine.request("workspace.open", { workspace }).catch(() => {});
    return { accepted: false };
  },

  "workspace.close": async (payload, { workspace, visit }) => {
    await visit().request("workspace.close", payload);
    return { folder: workspace };
  },

  "terminal.open": async (payload, { workspace, requestId, visit }) => {
    await visit().openStream(requestId, { ...payload, workspace });
    return {};
  },

  "terminal.write": (payload, { workspace, visit }) => visit().type({ ...payload, workspace }),

  "selection.set": async (payload, { visit }) => {
    visit().tell("selection.set", payload);
    return {};
  },

  // These two go on the other machine's undo stack, and the user's `undo` takes from this one's.
  "agent.switch": async (payload, far) => {
    const { activeAgent: before } = stateOf(far);
    const status = await far.visit().request("agent.switch", payload);
    const { places, undo } = far.home.surroundings();
    const back = async (): Promise<string> =>
      (await places.find(far.workspace).switchTo(before)).message;
    if (status.id !== before) undo.push({ message: "", undo: back });
    return status;
  },

  "changes.revert": async (payload, { home, remote: { machine }, visit }) => {
    const revert = await visit().request("changes.revert", payload);
    const { revertId } = revert;
    const undo = async (): Promise<string> => {
      const { revertIds } = await machine.request("changes.reverts", {});
      if (!revertIds.includes(revertId)) return "nothing, as that revert has been undone already";
      return (await machine.request("changes.restore", { revertId })).message;
    };
    home.surroundings().undo.push({ message: "", undo });
    return revert;
  },
};
