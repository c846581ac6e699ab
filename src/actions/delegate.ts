import { refuse } from "../protocol/errors.js";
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
    const to = await tasks.find({ workspace: workspace.folder, to: agent }, false);
    const card = tasks.delegate({ workspace: workspace.folder, from: "user", to, prompt });
    const standing = await tasks.dispatched(card);
    if (!tasks.isElsewhere(to)) return { message: progressOf(workspace.agent(to), standing) };
    if (standing.status === "failed") refuse(`${agent}: ${standing.message}`);
    return {
      message:
        standing.status === "queued"
          ? `Queued for ${agent}: ${standing.message}`
          : `Sent to ${agent}`,
    };
  },
};
