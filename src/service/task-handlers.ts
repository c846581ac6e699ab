import type { Agent } from "../agents/agent.js";
import { type Ask, type AskOptions, resultOf } from "../agents/turns/ask.js";
import { nextSlice } from "../platform/slices.js";
import { FlickmuxError, refuse } from "../protocol/errors.js";
import type { Method, ParsedRequestOf } from "../protocol/methods.js";
import type { Card, Hop } from "../protocol/tasks.js";
import type { AskResult, Turn } from "../protocol/turns.js";
import { branchOf, promptFor, type TaskOutline } from "../tasks/chain.js";
import { withContext } from "../tasks/context.js";
import { requireDelegable, route } from "../tasks/routing.js";
import type { Peer } from "../transport/control-server.js";
import { askerOf } from "./asker.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";

type Names = Extract<
  Method,
  `task.${string}` | "agent.ask" | "agent.route" | "turn.start" | "turn.wait"
>;

interface Taken {
  agent: Agent;
  asking: Pick<AskOptions, "prompt" | "turnId" | "timeoutMs">;
  /** Null if it is the user who asks. */
  delegate: (() => Card) | null;
}

const alreadySent = (turnId: string): FlickmuxError =>
  new FlickmuxError("refused", `The turn ${turnId} exists, and is not sent again.`);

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

  async function outcomeOfCard(peer: Peer, agent: Agent, sent: Card): Promise<AskResult> {
    const task = await wait(peer, { task: sent.taskId, card: sent.id });
    agent.turns.withdraw(sent.id);
    const [card = sent] = await cards.fill(task.cards.filter(({ id }) => id === sent.id));
    const { status, reply, evidence, message } = card;
    const outcome = status === "running" || status === "max_turns_exceeded" ? "failed" : status;
    const { exitCode } = history.turn(sent.id) ?? {};
    const result = {
      status: outcome,
      reply,
      evidence,
      message,
      agentId: agent.id,
      turnId: sent.id,
    };
    return exitCode === undefined ? result : { ...result, exitCode };
  }

  /** Files are attached from the folder of the agent that asks or, for the user, of the one asked. */
  function promptOf(
    request: Pick<ParsedRequestOf<"agent.ask">, "prompt" | "with" | "caller">,
    target: Agent,
  ): Promise<string> {
    const workspace = workspaces.find(target.folder);
    const asker = askerOf(workspaces, request.caller);
    // It could swap a file for a link as that is read, or point git at another repository's objects.
    if (asker?.running?.sandbox && request.with?.length)
      refuse('"with" would read outside your sandbox. Put the text in the prompt instead.');
    const { cwd } = (asker?.folder === target.folder ? asker : target).instance;
    return withContext(request.prompt, request.with ?? [], workspace, workspace.env, cwd);
  }

  const millisecondsOf = (seconds?: number | null): number | undefined =>
    seconds ? seconds * 1000 : undefined;

  /** An agent that runs `flickmux ask` is delegating, and is counted as such. */
  async function take(request: ParsedRequestOf<"turn.start">, waits: boolean): Promise<Taken> {
    const agent = workspaces.use(request.workspace).agent(request.agent);
    const prompt = await promptOf(request, agent);
    const turnId = request.turnId ?? undefined;
    const timeoutMs = millisecondsOf(request.timeoutSeconds);
    const asker = askerOf(workspaces, request.caller);
    // The budget counts what the asker's turn has used so far.
    if (asker) await meter.settled();
    const order = { id: turnId, workspace: agent.folder, to: agent.id, prompt, timeoutMs, waits };
    const delegate = asker && ((): Card => tasks.delegate({ ...order, from: asker.id, asker }));
    return { agent, asking: { prompt, turnId, timeoutMs }, delegate };
  }

  function requireNew({ turnId }: Taken["asking"]): void {
    if (turnId && history.isTaken(turnId)) throw alreadySent(turnId);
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
      const { agent, asking, delegate } = await take(request, true);
      requireNew(asking);
      if (delegate) return outcomeOfCard(peer, agent, delegate());
      const terms = { waitOnDialog: request.waitOnDialog ?? false, needsCaller: !request.outlasts };
      return outcomeOf(peer, agent, agent.ask({ ...asking, origin: "asked", ...terms }));
    },

    "turn.start": async (request) => {
      const { agent, asking, delegate } = await take(request, false);
      requireNew(asking);
      if (delegate) {
        const card = delegate();
        const { status, message } = await tasks.dispatched(card);
        return { agentId: agent.id, turnId: card.id, status, message };
      }
      const { turn, dispatched } = workspaces.find(agent.folder).drafts.queue(agent, asking);
      await dispatched;
      return { agentId: agent.id, turnId: turn.id, status: turn.status, message: turn.message };
    },

    "turn.wait": (request, { peer }) => {
      const { turnId } = request;
      const agent = workspaces.find(request.workspace).agent(request.agent);
      const card = cards.get(turnId);
      if (card?.to === agent.id) return outcomeOfCard(peer, agent, card);
      const ask = agent.turns.claim(turnId);
      if (ask) return outcomeOf(peer, agent, ask);
      const turn = history.turn(turnId);
      if (turn?.endedAt && history.session(turn.sessionId).agentId === agent.id)
        return resultOf(agent.id, turn);
      throw new FlickmuxError("not_found", `${agent.id} was sent no prompt with the id ${turnId}.`);
    },

    "task.start": async (request) => {
      const workspace = workspaces.find(request.workspace);
      // A card has ids, whatever the agents were called here.
      const byId = (hop: Hop): Hop => ({ ...hop, agent: workspace.agent(hop.agent).id });
      const [first, hopsLeft] = [byId(request.hops[0]), request.hops.slice(1).map(byId)];
      const asker = askerOf(workspaces, request.caller);
      if (asker || request.from) {
        for (const { agent } of request.hops) requireDelegable(workspace.agent(agent).definition);
      }
      const prompt = promptFor(first, await promptOf(request, workspace.agent(first.agent)));
      if (asker) await meter.settled();
      const id = request.cardId ?? undefined;
      const started = id && cards.get(id);
      if (started) return started;
      if (id && history.isTaken(id)) throw alreadySent(id);
      return tasks.delegate({
        id,
        workspace: workspace.folder,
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
