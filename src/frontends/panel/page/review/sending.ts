import { signal } from "@preact/signals";
import { counted } from "../../../../protocol/words.js";
import { cutOff, isUnanswered, request } from "../model/connection.js";
import { alarm, notice } from "../model/notices.js";
import { isTooLong, tooLong } from "../model/sizes.js";
import { agentById } from "../parts/agent.js";
import { sentence } from "../parts/words.js";
import { editing, isWritten, keepRemarks, remarksOn, type Sending } from "./comments.js";
import { feedbackOf } from "./feedback.js";
import { worksIn } from "./folders.js";
import type { Subject } from "./subject.js";

export const isSending = signal(false);

/**
 * Sends the comments as one prompt. They go only once the service has it, which from then on gives it
 * back to the agent's input if it cannot be delivered. After a try that had no answer, this repeats that.
 */
export async function sendComments(subject: Subject, agent: string): Promise<void> {
  const { comments, sending: doubted } = remarksOn(subject);
  const written = comments.filter(isWritten);
  const sending = doubted ?? { turnId: crypto.randomUUID(), agent, comments: written };
  if (isSending.peek() || sending.comments.length === 0) return;
  if (cutOff.peek()) return alarm(`Not sent: ${cutOff.peek()}. The comments are kept.`);
  const prompt = feedbackOf(sending.comments, (folder) => worksIn(sending.agent, folder));
  if (isTooLong(prompt)) return alarm(`Not sent. ${tooLong(prompt)}`);

  keepRemarks(subject, { comments, sending });
  editing.value = null;
  isSending.value = true;
  try {
    await deliver(sending, prompt);
    settle(subject, sending, true);
  } catch (error) {
    if (isUnanswered(error)) return;
    settle(subject, sending, false);
    alarm(`${sentence((error as Error).message)} The comments are kept.`);
  } finally {
    isSending.value = false;
  }
}

async function deliver({ turnId, agent, comments }: Sending, prompt: string): Promise<void> {
  const name = agentById(agent)?.name ?? agent;
  const what = counted(comments.length, "comment");
  const tell = (text: string): void => {
    notice.value = { text, tone: "good" };
  };
  try {
    const { status, message } = await request("turn.start", { agent, prompt, turnId });
    if (status === "queued") tell(`Queued ${what} for ${name}: ${message}`);
    else if (status === "running" || status === "done") tell(`Sent ${what} to ${name}`);
    else alarm(`${name}: ${sentence(message ?? status)} The prompt is in its trace.`);
  } catch (error) {
    // Only the refusal of an id that is taken names it.
    if (!(error as Error).message.includes(turnId)) throw error;
    tell(`The ${what} had arrived already`);
  }
}

/** A comment that has been changed or added meanwhile has not been sent. */
function settle(subject: Subject, sending: Sending, hasArrived: boolean): void {
  const sent = new Set(hasArrived ? sending.comments.map((one) => JSON.stringify(one)) : []);
  const { comments } = remarksOn(subject);
  keepRemarks(subject, { comments: comments.filter((one) => !sent.has(JSON.stringify(one))) });
}
