import type { ActionDefinition } from "./action.js";
import { switchTo } from "./switching.js";

export const newAgent: ActionDefinition<"agent.new"> = {
  async run({ workspace, subject, keeper }, { agent: definition = subject.id, worktree, prompt }) {
    const before = workspace.active;
    const { agent } = await (await keeper()).create(workspace, { definition, worktree, prompt });
    // A set-up can take minutes, and by then the user is typing somewhere else.
    if (!worktree && workspace.active === before) switchTo(workspace, agent);
    return { message: `Started ${agent.definition.name}` };
  },
};

export const closeAgent: ActionDefinition<"agent.close"> = {
  async run({ workspace, subject, keeper }, { agent = subject.id }) {
    return { message: (await (await keeper()).close(workspace, agent, false)).message };
  },
};

export const renameAgent: ActionDefinition<"agent.rename"> = {
  run({ workspace, subject }, { name }) {
    const rename = (to: string): string => {
      workspace.rename(subject, to);
      return `Renamed to ${subject.definition.name}`;
    };
    const before = subject.definition.name;
    return { message: rename(name), undo: () => rename(before) };
  },
};
