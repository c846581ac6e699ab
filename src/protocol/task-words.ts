import { lastNameOf, splitAgent } from "./addresses.js";
import type { Card, TaskSummary } from "./tasks.js";

/** A budget stops a card with the turn limit's status, though its chain has turns left. */
export function isOverBudget(
  stopped: Pick<Card, "status" | "turn" | "maxTurns"> | TaskSummary,
): boolean {
  if (stopped.status !== "max_turns_exceeded") return false;
  return "turn" in stopped ? stopped.turn <= stopped.maxTurns : Boolean(stopped.overBudget);
}

/** A card's `to` or `from`, for people: `codex@box:/srv/app` is `codex@box` in a project `app`, else `codex@box:app`. */
export function shortName(agentId: string, workspace: string): string {
  const far = splitAgent(agentId);
  if (!far?.folder) return agentId;
  const project = lastNameOf(far.folder);
  return `${far.agent}@${far.machine}${project === lastNameOf(workspace) ? "" : `:${project}`}`;
}

export type ShownStatus = TaskSummary["status"] | "over budget";

/** A card's or a task's status, for people. */
export function statusOf(work: Card | TaskSummary): ShownStatus {
  return isOverBudget(work) ? "over budget" : work.status;
}
