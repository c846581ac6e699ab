import type { Agent } from "../agents/agent.js";
import { FlickmuxError, refuse } from "../protocol/errors.js";
import type { Method, ParsedRequestOf, ResponseOf } from "../protocol/methods.js";
import type { Card } from "../protocol/tasks.js";
import type { Parts } from "./parts.js";
import type { Caller, Handlers } from "./requests.js";

/** All that a request is allowed to say of where it acts and for whom. */
interface Seat {
  workspace: string;
  caller: string;
}

/**
 * What an agent's MCP server may ask. Its token decides who asks and in which workspace, and each
 * field is passed on by name, so that one which a method gains later is not allowed by itself.
 */
export function forAgents(all: Handlers, { workspaces, tasks }: Parts): Partial<Handlers> {
  function asAgent<M extends Method>(
    handle: (
      request: ParsedRequestOf<M>,
      seat: Seat,
      caller: Caller & { agent: Agent },
    ) => ResponseOf<M> | Promise<ResponseOf<M>>,
  ): (request: ParsedRequestOf<M>, caller: Caller) => ResponseOf<M> | Promise<ResponseOf<M>> {
    return (request, caller) => {
      const agent = workspaces.agents.find(({ token }) => token === caller.token);
      if (!agent || agent.isClosed)
        throw new FlickmuxError(
          "unknown_agent",
          "This socket is for agents, and `caller` is not one's.",
        );
      if ((request.workspace ?? agent.folder) !== agent.folder)
        refuse(`${agent.id} can reach only its own workspace.`);
      return handle(
        request,
        { workspace: agent.folder, caller: agent.token },
        { ...caller, agent },
      );
    };
  }

  function requireOwn(
    agent: Agent,
    card: Pick<Card, "id" | "from" | "workspace"> | undefined,
  ): string {
    if (card?.from === agent.id && card.workspace === agent.folder) return card.id;
    throw new FlickmuxError("not_found", "You have handed out no work with that id.");
  }

  /** With no card named, the task's first. */
  const branchIn = (agent: Agent, task: string, card: string | null | undefined): string =>
    requireOwn(
      agent,
      tasks.get(task).cards.find(({ id }) => id === (card ?? id)),
    );

  return {
    "delegation.list": asAgent<"delegation.list">((_, seat, caller) =>
      all["delegation.list"](seat, caller),
    ),

    "delegation.watch": asAgent<"delegation.watch">(({ version }, seat, caller) =>
      all["delegation.watch"]({ ...seat, version }, caller),
    ),

    "tool.offer": asAgent<"tool.offer">(({ version }, _, caller) =>
      all["tool.offer"]({ workspace: caller.agent.instance.cwd, version }, caller),
    ),

    "tool.get": asAgent<"tool.get">(({ name }, _, caller) =>
      all["tool.get"]({ workspace: caller.agent.instance.cwd, name }, caller),
    ),

    "task.start": asAgent<"task.start">(async (request, seat, caller) => {
      const { hops, prompt, title, cardId, waits } = request;
      const order = { hops, prompt, title, cardId, waits, with: request.with };
      const card = await all["task.start"]({ ...order, ...seat, from: caller.agent.id }, caller);
      // An id that is in use is answered with that card.
      requireOwn(caller.agent, card);
      return card;
    }),

    "task.wait": asAgent<"task.wait">(({ task, card, timeoutSeconds }, _, caller) =>
      all["task.wait"](
        { task, card, timeoutSeconds, branch: branchIn(caller.agent, task, card) },
        caller,
      ),
    ),

    "task.cancel": asAgent<"task.cancel">(async ({ task, card }, _, caller) => {
      const branch = branchIn(caller.agent, task, card);
      await all["task.cancel"]({ task, card: branch }, caller);
      return all["task.wait"]({ task, branch, timeoutSeconds: 0 }, caller);
    }),

    "agent.new": asAgent<"agent.new">(({ definition, id, name, worktree }, seat, caller) =>
      all["agent.new"]({ ...seat, definition, id, name, worktree }, caller),
    ),

    "agent.close": asAgent<"agent.close">(({ agent, force }, seat, caller) =>
      all["agent.close"]({ ...seat, agent, force }, caller),
    ),

    "agent.rename": asAgent<"agent.rename">(({ agent, name }, seat, caller) =>
      all["agent.rename"]({ ...seat, agent, name }, caller),
    ),
  };
}
