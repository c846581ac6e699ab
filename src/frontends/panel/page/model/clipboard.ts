// The service's clipboard may be on another machine, or it may have none. The browser's is the user's.
import type { Turn } from "../../../../client/index.js";
import { run } from "./actions.js";
import { events, isHere, request, state } from "./connection.js";
import { attempt, notice } from "./notices.js";

const turnsAtOnce = 10;

async function lastReplyIn(session: string): Promise<string | undefined> {
  const isReply = ({ status, reply }: Turn): boolean => status === "done" && Boolean(reply);
  for (let before: string | undefined; ; ) {
    const { turns, earlier } = await request("history.get", { session, last: turnsAtOnce, before });
    const found = turns.findLast(isReply);
    if (found || earlier === 0) return found?.reply ?? undefined;
    before = turns[0]?.id;
  }
}

/** False if the browser does not allow it. */
export function copy(text: string, done: string): Promise<boolean> {
  return navigator.clipboard.writeText(text).then(
    () => {
      notice.value = { text: done, tone: "good" };
      return true;
    },
    () => false,
  );
}

async function copyReplyOf(id: string | undefined): Promise<boolean> {
  const agent = state.peek()?.agents.find((one) => one.id === id);
  const reply = agent && (await lastReplyIn(agent.sessionId).catch(() => undefined));
  return reply ? copy(reply, "Reply copied") : false;
}

/** Where the browser cannot, the service copies it, or says why not. */
export async function copyReply(): Promise<void> {
  const { workspace, activeAgent: on } = state.peek() ?? {};
  if (!(await copyReplyOf(on))) run({ action: "reply.copy", workspace, on });
}

events.on((event) => {
  if (event.topic !== "gesture.handled" || !isHere(event) || !document.hasFocus()) return;
  const { action, outcome } = event.payload;
  if (action === "reply.copy" && (outcome === "done" || outcome === "refused"))
    attempt(copyReplyOf(event.agentId));
});
