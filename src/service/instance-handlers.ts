import type { Agent } from "../agents/agent.js";
import { refuse } from "../protocol/errors.js";
import type { instanceMethods } from "../protocol/methods/instances.js";
import type { Card } from "../protocol/tasks.js";
import { requireDelegable } from "../tasks/routing.js";
import type { Workspace } from "../workspaces/workspace.js";
import { askerOf } from "./asker.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";

export function instanceHandlers({
  workspaces,
  tasks,
  cards,
  surroundings: { keeper },
}: Parts): Handlers<keyof typeof instanceMethods> {
  /** An agent may close or rename only those that it made, and never discard their work. */
  function requireMaker(agent: Agent, asker: Agent | null, force = false): void {
    if (!asker) return;
    if (agent.instance.madeBy !== asker.id || agent.folder !== asker.folder)
      refuse(`${agent.definition.name} was not started by you, so it is for the user to change.`);
    if (force) refuse("Only the user can discard an agent's work.");
  }

  /** Who asks, and where. What an agent does is no sign of where the user is. */
  function sceneOf(
    { workspace: folder, caller }: { workspace?: string | null; caller?: string | null },
    bound: Agent | undefined,
  ): { workspace: Workspace; asker: Agent | null } {
    const asker = bound ?? askerOf(workspaces, caller);
    return { workspace: asker ? workspaces.find(folder) : workspaces.use(folder), asker };
  }

  return {
    "agent.new": async (request, { peer, agent: bound }) => {
      const { prompt, ...order } = request;
      const { workspace, asker } = sceneOf(request, bound);
      if (asker) requireDelegable(workspace.agent(order.definition).definition);
      workspace.agents.find(({ id }) => id === order.definition)?.admission.require();
      const isAwaited = (card: Card): boolean =>
        card.workspace === workspace.folder &&
        card.hopsLeft.some(({ agent }) => agent === order.id);
      if (order.id && workspace.closedInstance(order.id) && cards.unfinished().some(isAwaited))
        refuse(
          `A relay is still on its way to the "${order.id}" that was closed. Take another id.`,
        );
      const cancel = new AbortController();
      const unwatch = peer.onGone(() => cancel.abort());
      const whole = { ...order, madeBy: asker?.id, prompt: asker ? null : prompt };
      const { agent, turn } = await (await keeper())
        .create(workspace, whole, cancel.signal)
        .finally(unwatch);
      // What an agent asks of another is delegation, and counts towards its turn limit.
      const route = { workspace: workspace.folder, to: agent.id, waits: false };
      const card = asker && prompt && tasks.delegate({ ...route, from: asker.id, asker, prompt });
      const turnId = card ? card.id : turn?.id;
      return { ...agent.status, cwd: agent.instance.cwd, ...(turnId && { turnId }) };
    },

    "agent.close": async (request, { agent: bound }) => {
      const { agent: id, force } = request;
      const { workspace, asker } = sceneOf(request, bound);
      if (asker) requireMaker(workspace.agent(id), asker, force ?? false);
      return (await keeper()).close(workspace, id, force ?? false);
    },

    "agent.rename": (request, { agent: bound }) => {
      const { agent: id, name } = request;
      const { workspace, asker } = sceneOf(request, bound);
      const agent = workspace.agent(id);
      if (agent !== asker) requireMaker(agent, asker);
      workspace.rename(agent, name);
      return agent.status;
    },

    "agent.merge": async ({ workspace: folder, agent, commit }) => {
      const workspace = workspaces.use(folder);
      return (await keeper()).merge(workspace, agent, commit);
    },

    "setUp.get": async ({ workspace }) => (await keeper()).setUpOf(workspaces.find(workspace)),

    "setUp.approve": async ({ workspace, command, caller }) => {
      if (askerOf(workspaces, caller)) refuse("Only the user can approve a set-up command.");
      (await keeper()).approve(workspaces.find(workspace), command);
      return {};
    },
  };
}
