import { refuse } from "../../protocol/errors.js";
import type { Agent } from "../agent.js";
import { visible } from "./request-text.js";

/** Answers the request with this id, if that is the one on offer, and makes it a step of the turn. */
export async function answerRequest(agent: Agent, id: string, allow: boolean): Promise<string> {
  const { name } = agent.definition;
  // A key that is still on its way may answer it first, and ours would then go to the next.
  for (let keys = agent.requests?.hearOut(); keys; keys = agent.requests?.hearOut()) await keys;
  const { requests, turns, conversation } = agent;
  const turn = turns.currentTurn;
  if (!requests || !turn || agent.status.request?.id !== id)
    return refuse(`${name} has no such request open.`);
  const title = `${allow ? "Approved" : "Denied"}: ${visible(requests.answer(allow))}`;
  conversation.updateStep(turn, { id: `answer ${id}`, title, status: "done" }, Date.now());
  return title;
}
