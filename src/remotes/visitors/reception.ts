// What a machine that this one has joined may ask of it. Each field is passed on by name, so that
// one which a method gains later is not allowed by itself.
import { createHash } from "node:crypto";
import * as z from "zod";
import { isLocalOnly } from "../../config/local-only.js";
import { Action, type ActionName } from "../../protocol/actions.js";
import { lastNameOf, splitAgent } from "../../protocol/addresses.js";
import { FlickmuxError, refuse } from "../../protocol/errors.js";
import { methods, type ParsedRequestOf, type ResponseOf } from "../../protocol/methods.js";
import type { Allowance } from "../../protocol/remotes.js";
import type { Card } from "../../protocol/tasks.js";
import type { Workspace } from "../../workspaces/workspace.js";
import type { Home } from "../home.js";
import type { Local } from "./local.js";
import { allowanceFor, isVisiting, Origin, type VisitingMethod } from "./visiting.js";

export interface Visitor {
  /** As agents.json has it. */
  machine: string;
  home: Home;
  local: Local;
  /** Aborted when it no longer waits. */
  signal: AbortSignal;
}

type Handlers = {
  [M in VisitingMethod]: (
    request: ParsedRequestOf<M>,
    origin: Origin,
    visitor: Visitor,
  ) => Promise<ResponseOf<M>>;
};

const deeds: Record<Allowance, string> = {
  ask: "ask its agents",
  keys: "type into its agents",
  actions: "run actions",
};

/** The first two are the user's own to give, and the rest could reach a third machine. */
const barredActions: ActionName[] = [
  "agent.approve",
  "agent.deny",
  "undo",
  "workspace.next",
  "workspace.previous",
];

const Envelope = z.object({ origin: Origin, request: z.unknown() });

export async function receive(
  visitor: Visitor,
  method: unknown,
  payload: unknown,
): Promise<unknown> {
  if (!isVisiting(method)) refuse("Another machine can never ask that.");
  requireAllowed(visitor, allowanceFor[method]);
  const { origin, request } = parse(Envelope, payload);
  const handle = handlers[method] as (...all: [unknown, Origin, Visitor]) => Promise<unknown>;
  const answer = await handle(
    parse<unknown>(methods[method].request, request),
    origin,
    visitor,
  ).catch((error: unknown) => {
    if (error instanceof FlickmuxError) throw error;
    if (!visitor.signal.aborted) console.error(error);
    throw new FlickmuxError("internal", "That failed. The log there says why.");
  });
  // It may have been taken back while an agent worked.
  requireAllowed(visitor, allowanceFor[method]);
  return answer;
}

function requireAllowed({ machine, home }: Visitor, wanted: Allowance): void {
  const allow = home.config.agentsFile.remotes[machine]?.allow ?? [];
  if (allow.includes(wanted)) return;
  const command = ["flickmux remote allow", machine, ...allow, wanted].join(" ");
  refuse(`${machine} may not ${deeds[wanted]}. To allow that, run this there: ${command}`);
}

function parse<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path = [], message = "" } = {}] = error.issues;
  throw new FlickmuxError("invalid_payload", `${path.join(".")}: ${message}`);
}

/** An open one. A local-only one is answered for as if it were not there. */
function workspaceOf({ folder, project }: Origin, { home }: Visitor): Workspace {
  const { localOnly } = home.config.agentsFile;
  const open = home
    .surroundings()
    .workspaces.all.filter((one) => !isLocalOnly(one.folder, localOnly));
  const named = open.filter(
    (one) => one.folder === folder || lastNameOf(one.folder) === (folder || project),
  );
  const [one, another] = named.length > 0 || folder ? named : open;
  if (one && !another) return one;
  throw new FlickmuxError(
    "unknown_workspace",
    "After the machine's name and a colon, give the name or path of a project that is open there and not local only.",
  );
}

/** The usual error would list the others. */
function agentIn({ agents }: Workspace, named: string): string {
  const [one, another] = agents.filter(({ definition }) => definition.name === named);
  const agent = agents.find(({ id }) => id === named) ?? (another ? undefined : one);
  if (agent && !splitAgent(named)) return agent.id;
  throw new FlickmuxError("unknown_agent", "That project has no such agent.");
}

/** Whatever id it gives, it reaches only the cards that it sent. */
function cardIdOf({ machine }: Visitor, turnId: string | null | undefined): string {
  if (!turnId) throw new FlickmuxError("invalid_payload", "turnId: it is missing");
  return createHash("sha256").update(`visitor ${machine} ${turnId}`).digest("hex").slice(0, 32);
}

/** Sent again, as over the next link, it starts nothing more. */
async function start(
  request: ParsedRequestOf<"turn.start">,
  origin: Origin,
  visitor: Visitor,
): Promise<Card> {
  const { machine, home, local, signal } = visitor;
  if (request.with?.length) refuse("Nothing can be attached. Put the text in the prompt instead.");
  const cardId = cardIdOf(visitor, request.turnId);
  const sent = home.cards.get(cardId);
  if (sent) return sent;
  const workspace = workspaceOf(origin, visitor);
  const { maxTurns } = home.config.agentsFile.delegation;
  const order = {
    workspace: workspace.folder,
    hops: [{ agent: agentIn(workspace, request.agent) }] as [{ agent: string }],
    prompt: request.prompt,
    timeoutSeconds: request.timeoutSeconds,
    cardId,
    from: `${origin.sender}@${machine}`,
    maxTurns: Math.min(origin.turnsLeft ?? maxTurns, maxTurns),
  };
  return local("task.start", order, signal);
}

function cardOf(turnId: string, visitor: Visitor): Card {
  const card = visitor.home.cards.get(cardIdOf(visitor, turnId));
  if (card) return card;
  throw new FlickmuxError("not_found", "No prompt with that id has come from this machine.");
}

async function outcomeOf(
  { id, taskId, workspace, to }: Card,
  turnId: string,
  { home, local, signal }: Visitor,
): Promise<ResponseOf<"turn.wait">> {
  await local("task.wait", { task: taskId, card: id }, signal);
  // A link that is cut takes no prompt back.
  signal.throwIfAborted();
  if (isLocalOnly(workspace, home.config.agentsFile.localOnly))
    refuse("The project has been made local only.");
  return { ...(await local("turn.wait", { workspace, agent: to, turnId: id }, signal)), turnId };
}

const handlers: Handlers = {
  "agent.ask": async (request, origin, visitor) =>
    outcomeOf(await start(request, origin, visitor), request.turnId ?? "", visitor),

  "turn.start": async (request, origin, visitor) => {
    const card = await start(request, origin, visitor);
    const { status, message } = await visitor.home.surroundings().tasks.dispatched(card);
    return { agentId: card.to, turnId: request.turnId ?? "", status, message };
  },

  "turn.wait": async ({ turnId }, _, visitor) =>
    outcomeOf(cardOf(turnId, visitor), turnId, visitor),

  "turn.withdraw": async ({ turnId }, _, visitor) => {
    const { id, workspace, to } = cardOf(turnId, visitor);
    return visitor.local("turn.withdraw", { workspace, agent: to, turnId: id }, visitor.signal);
  },

  "agent.send": async ({ agent, text, keys, enter }, origin, visitor) => {
    const workspace = workspaceOf(origin, visitor);
    const typing = {
      workspace: workspace.folder,
      agent: agentIn(workspace, agent),
      text,
      keys,
      enter,
    };
    return visitor.local("agent.send", typing, visitor.signal);
  },

  "action.run": async (request, origin, visitor) => {
    const action = Action.parse(request);
    if (barredActions.includes(action.action))
      refuse(`Another machine can never run ${action.action}.`);
    if ("agent" in action && splitAgent(action.agent))
      refuse("It passes nothing on to a third machine.");
    const workspace = workspaceOf(origin, visitor);
    const on = request.on && agentIn(workspace, request.on);
    const run = { ...action, workspace: workspace.folder, on };
    return { message: (await visitor.local("action.run", run, visitor.signal)).message };
  },
};
