import { visible } from "../agents/permissions/request-text.js";
import type { Question } from "../input/messages.js";
import { projectOf } from "../protocol/addresses.js";
import type { AttentionEntry } from "../protocol/attention.js";
import { hasCode, refuse } from "../protocol/errors.js";
import type { Seat } from "../store/seats.js";
import type { ActionContext, ActionDefinition, Surroundings } from "./action.js";
import { bringUp, isSeat } from "./attention.js";
import type { Effect } from "./undo-stack.js";

type Looking = Pick<Surroundings, "workspaces" | "places">;

/** The agent that the user is at, if it is blocked, and otherwise the first that is. */
function askingAgent({ workspaces, places }: Looking, within?: string): AttentionEntry | undefined {
  const blocked = workspaces.queue.entries.filter(
    ({ reason, workspace }) => reason === "blocked" && (!within || workspace === within),
  );
  const here = workspaces.focus !== "none" && places.aimAt(places.current).seat;
  return blocked.find((one) => here && isSeat(one, here)) ?? blocked[0];
}

/** What a stroke that begins now would answer. */
export function currentQuestion(looking: Looking): Question | null {
  const entry = askingAgent(looking);
  if (!entry) return null;
  const { workspace, agentId, name, request } = entry;
  return { workspace, agentId, who: visible(`${name} in ${projectOf(workspace)}`), request };
}

/** Answers the request that the hint showed. Failing that, it brings up the agent and says why. */
export function answerPermission(allow: boolean): ActionDefinition {
  return {
    isAtDesk: true,
    async run(context) {
      const { places, place, confined, sight } = context;
      const question = sight?.question;
      const asking =
        question ??
        askingAgent(context, confined ? place.folder : undefined) ??
        refuse("No agent is asking");
      const there = places.all.find(({ folder }) => folder === asking.workspace);
      if (!there?.has(asking.agentId)) return refuse(`${question?.who ?? "The agent"} has gone`);

      if (!asking.request) return instead(context, asking, "Answer it there");
      if (!question || sight?.unseen)
        return instead(context, asking, sight?.unseen ?? "No hint has shown the request");
      try {
        return { message: await there.answer(asking.agentId, asking.request.id, allow) };
      } catch (error) {
        if (!hasCode(error, "refused")) throw error;
        return instead(context, asking, "The request has changed");
      }
    },
  };
}

async function instead(context: ActionContext, seat: Seat, why: string): Promise<Effect> {
  const effect = await bringUp(context, seat);
  return { ...effect, message: `${why} ${effect.message}`, fellShort: true };
}
