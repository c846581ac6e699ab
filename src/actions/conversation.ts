import type { Agent } from "../agents/agent.js";
import { copyToClipboard } from "../platform/desktop.js";
import { refuse } from "../protocol/errors.js";
import type { Session } from "../protocol/turns.js";
import type { ActionDefinition } from "./action.js";

/**
 * Restarts an agent on another session, by default a new one. Nothing is typed into it, so this
 * cannot go wrong in a dialog or on a half-typed line.
 */
export async function changeSession(agent: Agent, session?: Session): Promise<void> {
  const { name, kind } = agent.definition;
  if (kind === "terminal") refuse(`${name} is a terminal and has no conversation to clear`);
  if (agent.definition.byMail) refuse(`${name} keeps its own conversation`);
  if (!agent.atRest) refuse(`${name} is in the middle of a turn`);
  await agent.restart(() => agent.conversation.open(session));
  const { exit } = agent.status;
  if (exit) refuse(`${name} could not start again: ${exit.reason}`);
}

export const clear: ActionDefinition = {
  async run({ workspace, subject: agent, publish }) {
    const before = agent.conversation.session;
    if (agent.halfTyped) refuse(`${agent.definition.name} has text in its input box`);
    await changeSession(agent);
    publish("session.clear", {}, { ...workspace.scope(agent), sessionId: before.id });
    return {
      message: `Cleared ${agent.definition.name}`,
      undo: () => changeSession(agent, before).then(() => "the conversation is back"),
    };
  },
};

export function lastReplyOf(agent: Agent): string {
  return agent.conversation.lastReply ?? refuse(`${agent.definition.name} has not replied yet`);
}

export const copyReply: ActionDefinition = {
  async run({ workspace, subject: agent, publish, env }) {
    await copyToClipboard(env, lastReplyOf(agent));
    publish("reply.copy", {}, workspace.scope(agent));
    return { message: "Reply copied" };
  },
};

export const interrupt: ActionDefinition = {
  run({ subject }) {
    const { name } = subject.definition;
    if (subject.state !== "working" && subject.state !== "blocked")
      refuse(`${name} is not working`);
    subject.interrupt();
    return { message: `Interrupted ${name}` };
  },
};
