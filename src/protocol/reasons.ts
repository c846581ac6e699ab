// Apart from the schema, because the panel's page loads no zod.
import type { AttentionEntry } from "./attention.js";
import type { AgentStatus } from "./state.js";

type Reason = AttentionEntry["reason"];

/** Why an agent waits for the user, as every front end says it. The lowest rank is the most pressing. */
export const reasons: Record<Reason, { rank: number; mark: string; words: string }> = {
  blocked: { rank: 0, mark: "!", words: "needs you" },
  failed: { rank: 1, mark: "✗", words: "failed" },
  replied: { rank: 2, mark: "•", words: "replied" },
};

export function reasonOf({ state, unseen, failed }: AgentStatus): Reason | undefined {
  if (state === "blocked") return "blocked";
  if (unseen) return failed ? "failed" : "replied";
  return undefined;
}

/** What it waits for or, if nothing, its state. */
export function stateInWords(agent: AgentStatus): string {
  const reason = reasonOf(agent);
  return reason ? reasons[reason].words : agent.state;
}

/** The mark of the most pressing. Empty if there is none. */
export function markOf(given: (Reason | undefined)[]): string {
  const all = given.flatMap((reason) => (reason ? reasons[reason] : []));
  return all.sort((one, other) => one.rank - other.rank)[0]?.mark ?? "";
}
