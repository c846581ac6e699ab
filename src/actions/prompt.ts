import type { Agent } from "../agents/agent.js";
import { refuse } from "../protocol/errors.js";
import { progressOf } from "../workspaces/drafts.js";
import type { ActionContext, ActionDefinition } from "./action.js";
import { lastReplyOf } from "./conversation.js";
import type { Effect } from "./undo-stack.js";

/** Nobody waits for the reply, and the turn ahead of it may be long. */
const timeoutMs = 24 * 3_600_000;

/** A prompt that speaks of text that is not there would only puzzle the agent. */
function required(text: string | undefined, problem: string): string {
  return text?.trim() ? text : refuse(problem);
}

const fields: Record<string, (context: ActionContext) => Promise<string> | string> = {
  selection: async ({ input }) =>
    required(await input.process.call("readText", "selection"), "Nothing is selected"),
  clipboard: async ({ input }) =>
    required(await input.process.call("readText", "clipboard"), "The clipboard holds no text"),
  title: async ({ input, window, scene }) =>
    required(
      (scene ? window : await input.process.call("focusedWindow"))?.title,
      "There is no window with a title",
    ),
  reply: ({ subject }) => lastReplyOf(subject),
};

const placeholder = new RegExp(`\\{(${Object.keys(fields).join("|")})\\}`, "g");

/** The text of each placeholder in a template. */
export async function fieldsOf(
  template: string,
  context: ActionContext,
): Promise<Record<string, string>> {
  const used = Object.entries(fields).filter(([name]) => template.includes(`{${name}}`));
  return Object.fromEntries(
    await Promise.all(
      used.map(async ([name, read]) => [name, context.fields?.[name] ?? (await read(context))]),
    ),
  );
}

/** In one pass, so that a placeholder inside the selected text stays as it is. */
export async function fill(template: string, context: ActionContext): Promise<string> {
  const values = await fieldsOf(template, context);
  return template.replace(placeholder, (_, name: string) => values[name] ?? "");
}

export async function sendPrompt(agent: Agent, text: string): Promise<Effect> {
  const ask = agent.ask({ prompt: text, origin: "asked", waitOnDialog: true, timeoutMs });
  await ask.dispatched;
  return { message: progressOf(agent, ask.turn) };
}

/** Sends a canned prompt to the agent that the binding names, or else the active one. */
export const prompt: ActionDefinition<"prompt"> = {
  templateOf: (action) => action.prompt,
  async run(context, { agent: id, prompt: template }) {
    const agent = id === undefined ? context.subject : context.workspace.agent(id);
    const { name, kind } = agent.definition;
    if (id === undefined && kind === "terminal") {
      refuse(`${name} is a terminal, and would run the prompt. To allow that, name it as "agent".`);
    }
    return sendPrompt(agent, await fill(template, context));
  },
};
