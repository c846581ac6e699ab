// What front ends are told of an agent.
import type { AgentDefinition } from "../config/agents.js";
import { limits } from "../protocol/limits.js";
import type { AgentState, AgentStatus } from "../protocol/state.js";
import type { AgentInstance } from "../store/instances.js";
import type { Admission } from "./admission.js";
import type { Conversation } from "./conversation.js";
import type { Driver } from "./drivers/driver.js";
import type { News } from "./news.js";
import type { TurnRunner } from "./turns/turn-runner.js";

interface Reported extends Pick<Driver, "terminal" | "requests"> {
  instance: AgentInstance;
  definition: AgentDefinition;
  state: AgentState;
  conversation: Conversation;
  turns: TurnRunner;
  news: News;
  admission: Admission;
}

/** Null while it is not running. */
export function stateOf({ machine, currentTurn, isClosing }: TurnRunner): AgentState | null {
  if (!machine) return null;
  if (machine.dialog) return "blocked";
  if (machine.phase === "starting" || machine.phase === "unknown") return machine.phase;
  const isResting = machine.phase === "idle" || machine.phase === "settling";
  return currentTurn || isClosing || !isResting ? "working" : "idle";
}

export function statusOf(agent: Reported, exit: AgentStatus["exit"]): AgentStatus {
  const { news, turns } = agent;
  const { name, kind, delegable } = agent.definition;
  const { id, definitionId, cwd, worktree } = agent.instance;
  const steps = turns.currentTurn?.steps;
  // An answer is recorded as a step, so there has to be a turn with room for one.
  const request = steps && steps.length < limits.steps ? agent.requests?.offered : null;
  const { sandbox, refusal } = agent.admission;
  return {
    id,
    name,
    kind,
    delegable: delegable && !refusal,
    state: agent.state,
    pid: agent.terminal?.pid ?? null,
    exit,
    dialog: turns.machine?.dialog ?? null,
    unseen: news.outcome !== null,
    sessionId: agent.conversation.session.id,
    ...(news.outcome?.failed && { failed: true }),
    ...(request && { request }),
    ...(definitionId !== id && { definitionId }),
    ...(worktree && { worktree: { folder: cwd, branch: worktree.branch } }),
    ...(sandbox && { sandbox }),
    ...(turns.handOff && { handOff: turns.handOff }),
  };
}
