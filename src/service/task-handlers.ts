import type { Agent } from "../agents/agent.js";
import { type Ask, type AskOptions, resultOf } from "../agents/turns/ask.js";
import { nextSlice } from "../platform/slices.js";
import { FlickmuxError, refuse } from "../protocol/errors.js";
import type { Method, ParsedRequestOf } from "../protocol/methods.js";
import { shortName } from "../protocol/task-words.js";
import type { Card, Hop } from "../protocol/tasks.js";
import type { AskResult, Turn } from "../protocol/turns.js";
import { branchOf, promptFor, type TaskOutline } from "../tasks/chain.js";
import { withContext } from "../tasks/context.js";
import type { Address } from "../tasks/courier.js";
import { route } from "../tasks/routing.js";
import type { Peer } from "../transport/control-server.js";
import { askerOf } from "./asker.js";
import type { Parts } from "./parts.js";
import type { Caller, Handlers } from "./requests.js";

type Names = Extract<
  Method,
  `task.${string}` | "agent.ask" | "agent.route" | "turn.start" | "turn.wait"
>;

type Asking = Pick<AskOptions, "prompt" | "turnId" | "timeoutMs">;

/** A prompt of the user's is for an agent, and one of an agent's has gone as a card. */
type Taken = { agent: Agent; asking: Asking } | { card: Card };

const alreadySent = (turnId: string): FlickmuxError =>
  new FlickmuxError("refused", `The turn ${turnId} exists, and is not sent again.`);

const neverSent = (agent: string, turnId: string): FlickmuxError =>
  new FlickmuxError("not_found", `${agent} was sent no prompt with the id ${turnId}.`);

export function taskHandlers({
  workspaces,
  tasks,
  cards,
  history,
  config,
  backlog,
  meter,
}: Parts): Handlers<Names> {
  async function wait(
    peer: Peer,
    { task: taskId, card, branch, timeoutSeconds: seconds }: ParsedRequestOf<"task.wait">,
  ): Promise<TaskOutline> {
    const giveUp = new AbortController();
    const timer = seconds == null ? undefined : setTimeout(() => giveUp.abort(), seconds * 1000);
    const unwatch = peer.onGone(() => giveUp.abort());
    const narrow = (task: TaskOutline): TaskOutline =>
      task.cards.some(({ id }) => id === branch)
        ? tasks.outline(branchOf(task.cards, branch ?? ""))
        : task;
    const isOver = (task: TaskOutline): boolean =>
      (task.cards.find(({ id }) => id === card) ?? narrow(task)).status !== "running";
    try {
      return narrow(await tasks.wait(taskId, isOver, giveUp.signal));
    } finally {
      clearTimeout(timer);
      unwatch();
    }
  }

  async function outcomeOf(peer: Peer, agent: Agent, ask: Ask): Promise<AskResult> {
    // A prompt whose asker has left must not turn up later.
    const withdraw = (): unknown => ask.terms.needsCaller && agent.turns.withdraw(ask.turn.id);
    const outcome = await ask.result.finally(peer.onGone(withdraw));
    return { ...outcome, message: outcome.message ?? backlog.unstored };
  }

  async function outcomeOfCard(peer: Peer, sent: Card): Promise<AskResult> {
    const task = await wait(peer, { task: sent.taskId, card: sent.id });
    tasks.withdraw(sent.id);
    const [card = sent] = await cards.fill(task.cards.filter(({ id }) => id === sent.id));
    const { status, reply, evidence, message } = card;
    const outcome = status === "running" || status === "max_turns_exceeded" ? "failed" : status;
    const { exitCode } = history.turn(sent.id) ?? {};
    const result = {
      status: outcome,
      reply,
      evidence,
      message,
      agentId: shortName(sent.to, sent.workspace),
      turnId: sent.id,
    };
    return exitCode === undefined ? result : { ...result, exitCode };
  }

  /** Files are attached from the folder of the agent that asks or, for the user, of the one asked, if that is here. */
  function promptOf(
    request: Pick<ParsedRequestOf<"agent.ask">, "prompt" | "with" | "caller">,
    { workspace: folder, to: agentId }: Address,
  ): Promise<string> {
    const workspace = workspaces.find(folder);
    const asker = askerOf(workspaces, request.caller);
    // It could swap a file for a link as that is read, or point git at another repository's objects.
    if (asker?.running?.sandbox && request.with?.length)
      refuse('"with" would read outside your sandbox. Put the text in the prompt instead.');
    const owner =
      asker?.folder === folder ? asker : workspaces.agentAt({ workspace: folder, agentId });
    const cwd = owner?.instance.cwd;
    return withContext(request.prompt, request.with ?? [], workspace, workspace.env, cwd);
  }

  const millisecondsOf = (seconds?: number | null): number | undefined =>
    seconds ? seconds * 1000 : undefined;

  /** An agent that runs `flickmux ask` is delegating, and is counted as such. */
  async function take(request: ParsedRequestOf<"turn.start">, waits: boolean): Promise<Taken> {
    const workspace = workspaces.use(request.workspace);
    const named = { workspace: workspace.folder, to: request.agent };
    const address = { ...named, to: await tasks.find(named, tasks.isElsewhere(named.to)) };
    const prompt = await promptOf(request, address);
    const turnId = request.turnId ?? undefined;
    const timeoutMs = millisecondsOf(request.timeoutSeconds);
    const asker = askerOf(workspaces, request.caller);
    if (!asker)
      return { agent: workspace.agent(address.to), asking: { prompt, turnId, timeoutMs } };
    // The budget counts what the asker's turn has used so far.
    await meter.settled();
    requireNew(turnId);
    const order = { ...address, id: turnId, prompt, timeoutMs, waits };
    return { card: tasks.delegate({ ...order, from: asker.id, asker }) };
  }

  function requireNew(id: string | undefined): void {
    if (id && (history.isTaken(id) || cards.get(id))) throw alreadySent(id);
  }

  /** A card has ids, whatever the agents were called here. */
  async function hopsOf(
    request: ParsedRequestOf<"task.start">,
    workspace: string,
    { agent: bound }: Caller,
  ): Promise<[Hop, ...Hop[]]> {
    const isOutsider = Boolean(request.from) && !request.forUser;
    const delegable = isOutsider || askerOf(workspaces, request.caller) !== null;
    const ids = new Map<string, string>();
    for (const { agent: to } of request.hops) {
      if (bound && tasks.isElsewhere(to)) refuse(`${bound.id} can reach only its own workspace.`);
      if (!ids.has(to)) ids.set(to, await tasks.find({ workspace, to }, delegable));
    }
    const byId = (hop: Hop): Hop => ({ ...hop, agent: ids.get(hop.agent) ?? hop.agent });
    return [byId(request.hops[0]), ...request.hops.slice(1).map(byId)];
  }

  return {
    "agent.route": (request) => {
      const others = workspaces
        .find(request.workspace)
        .agents.filter((agent) => agent !== askerOf(workspaces, request.caller));
      if (!others.some(({ status }) => status.delegable))
        for (const { admission } of others) admission.require();
      return route(
        request.prompt,
        config.agentsFile.delegation.routes,
        others.map(({ definition, status }) => ({ ...definition, delegable: status.delegable })),
      );
    },

    "agent.ask": async (request, { peer }) => {
      const taken = await take(request, true);
      if ("card" in taken) return outcomeOfCard(peer, taken.card);
      const { agent, asking } = taken;
      requireNew(asking.turnId);
      const terms = { waitOnDialog: request.waitOnDialog ?? false, needsCaller: !request.outlasts };
      return outcomeOf(peer, agent, agent.ask({ ...asking, origin: "asked", ...terms }));
    },

    "turn.start": async (request) => {
      const taken = await take(request, false);
      if ("card" in taken) {
        const { id: turnId, to, workspace } = taken.card;
        const { status, message } = await tasks.dispatched(taken.card);
        return { agentId: shortName(to, workspace), turnId, status, message };
      }
      const { agent, asking } = taken;
      requireNew(asking.turnId);
      const { turn, dispatched } = workspaces.find(agent.folder).drafts.queue(agent, asking);
      await dispatched;
      return { agentId: agent.id, turnId: turn.id, status: turn.status, message: turn.message };
    },

    "turn.wait": (request, { peer }) => {
      const { turnId } = request;
      const card = cards.get(turnId);
      if (tasks.isElsewhere(request.agent)) {
        if (card && tasks.isElsewhere(card.to)) return outcomeOfCard(peer, card);
        throw neverSent(request.agent, turnId);
      }
      const agent = workspaces.find(request.workspace).agent(request.agent);
      if (card?.to === agent.id) return outcomeOfCard(peer, card);
      const ask = agent.turns.claim(turnId);
      if (ask) return outcomeOf(peer, agent, ask);
      const turn = history.turn(turnId);
      if (turn?.endedAt && history.session(turn.sessionId).agentId === agent.id)
        return resultOf(agent.id, turn);
      throw neverSent(agent.id, turnId);
    },

    "task.start": async (request, caller) => {
      const id = request.cardId ?? undefined;
      const started = (): Card | undefined => (id ? cards.get(id) : undefined);
      // Its agents may have gone, or be out of reach, since it began.
      const earlier = started();
      if (earlier) return earlier;
      const { folder: workspace } = workspaces.find(request.workspace);
      const [first, ...hopsLeft] = await hopsOf(request, workspace, caller);
      const asker = askerOf(workspaces, request.caller);
      const prompt = promptFor(first, await promptOf(request, { workspace, to: first.agent }));
      if (asker) await meter.settled();
      const meanwhile = started();
      if (meanwhile) return meanwhile;
      requireNew(id);
      return tasks.delegate({
        id,
        workspace,
        from: asker?.id ?? request.from ?? "user",
        to: first.agent,
        prompt,
        title: request.title || request.prompt.trim().split("\n", 1)[0],
        hopsLeft,
        asker,
        waits: request.waits ?? false,
        maxTurns: request.maxTurns,
        budget: request.budget,
        timeoutMs: millisecondsOf(request.timeoutSeconds),
      });
    },

    "task.wait": async (request, { peer }) => tasks.whole(await wait(peer, request)),

    "task.get": ({ task: id }) =>
      cards.readWhole(async () => {
        const task = await tasks.whole(tasks.get(id));
        const turns: Turn[] = [];
        for (const card of task.cards) {
          await nextSlice();
          const turn = history.turn(card.id);
          if (turn) turns.push(turn);
        }
        return { task, turns };
      }),

    "task.list": async ({ workspace, all, limit }) => ({
      tasks: await tasks.list(all ? null : workspaces.find(workspace).folder, limit ?? 50),
    }),

    "task.cancel": ({ task, card }) => tasks.whole(tasks.cancel(task, card)),

    "task.delete": async ({ task }) => {
      await tasks.delete(task);
      return {};
    },

    "task.continue": (request) => {
      if (askerOf(workspaces, request.caller))
        throw new FlickmuxError("refused", "Only the user can continue a task.");
      const { task, moreTurns, budget } = request;
      return tasks.whole(tasks.continue(task, moreTurns ?? undefined, budget ?? undefined));
    },
  };
}
