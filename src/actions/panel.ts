import type { Agent } from "../agents/agent.js";
import { copyToClipboard } from "../platform/desktop.js";
import { refuse } from "../protocol/errors.js";
import type { Session } from "../protocol/turns.js";
import { progressOf } from "../workspaces/drafts.js";
import type { ActionDefinition } from "./action.js";
import { switchTo } from "./switching.js";

export function toggle(part: "menu" | "sidebar"): ActionDefinition {
  return {
    run({ workspace }) {
      const set = (open: boolean): string => {
        workspace.setPanel(part, open);
        return `${part === "menu" ? "Menu" : "Sidebar"} ${open ? "open" : "closed"}`;
      };
      const before = workspace.panel[part];
      return { message: set(!before), undo: () => set(before) };
    },
  };
}

/** Sends the active agent's draft, or else what the user has typed into the agent itself. */
export const submit: ActionDefinition = {
  async run({ workspace, publish }) {
    const agent = workspace.active;
    const { name } = agent.definition;
    const draft = workspace.drafts.of(agent);
    let message = `Sent to ${name}`;
    if (draft.trim() !== "") {
      const ask = workspace.drafts.submit(agent, draft);
      await ask.dispatched;
      message = progressOf(agent, ask.turn);
    } else if (agent.state !== "idle" && agent.state !== "working") {
      refuse(
        agent.state === "blocked" ? `${name} is waiting for an answer` : `${name} is not ready`,
      );
    } else if (agent.halfTyped) {
      agent.type("\r");
    } else {
      refuse("There is nothing to submit");
    }
    publish("panel.submit", {}, workspace.scope(agent));
    return { message };
  },
};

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
  async run({ workspace, publish }) {
    const agent = workspace.active;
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
  async run({ workspace, publish, env }) {
    const agent = workspace.active;
    await copyToClipboard(env, lastReplyOf(agent));
    publish("reply.copy", {}, workspace.scope(agent));
    return { message: "Reply copied" };
  },
};

export const interrupt: ActionDefinition = {
  run({ workspace: { active } }) {
    const { name } = active.definition;
    if (active.state !== "working" && active.state !== "blocked") refuse(`${name} is not working`);
    active.interrupt();
    return { message: `Interrupted ${name}` };
  },
};

/** Goes to the next agent that waits for the user or, failing that, has a reply not yet seen. */
export const attend: ActionDefinition = {
  run({ workspace }) {
    const inOrder = workspace.agents.map((_, steps) => workspace.neighbour(steps + 1));
    const agent =
      inOrder.find(({ state }) => state === "blocked") ?? inOrder.find(({ unseen }) => unseen);
    return switchTo(workspace, agent ?? refuse("No agent needs you"));
  },
};
