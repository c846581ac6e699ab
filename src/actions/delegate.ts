import { progressOf } from "../workspaces/drafts.js";
import type { ActionDefinition } from "./action.js";
import { lastReplyOf } from "./conversation.js";

const defaultTemplate = "Review this reply from {agent}:\n\n{reply}";

/** Sends the active agent's last reply to another. */
export const delegateReply: ActionDefinition<"reply.delegate"> = {
  async run({ workspace, subject, tasks }, { agent, prompt: template = defaultTemplate }) {
    const fields: Record<string, string> = {
      reply: lastReplyOf(subject),
      agent: subject.definition.name,
    };
    const whole = template.includes("{reply}") ? template : `${template}\n\n{reply}`;
    const prompt = whole.replace(/\{(reply|agent)\}/g, (_, field: string) => fields[field] ?? "");
    const target = workspace.agent(agent);
    const card = tasks.delegate({ workspace: target.folder, from: "user", to: target.id, prompt });
    return { message: progressOf(target, await tasks.dispatched(card)) };
  },
};
