import * as z from "zod";
import { limits } from "./limits.js";
import { AgentName } from "./names.js";

/** Actions that need nothing but their name. */
const PlainAction = z.enum([
  "agent.next",
  "agent.previous",
  "agent.attention",
  "agent.approve",
  "agent.deny",
  "agent.interrupt",
  "workspace.next",
  "workspace.previous",
  "panel.submit",
  "panel.menu",
  "panel.sidebar",
  "panel.split",
  "session.clear",
  "reply.copy",
  "selection.pin",
  "undo",
  "pause",
]);

const command = z
  .array(z.string(), 'write the program and its arguments as a list, as in ["tmux", "next-window"]')
  .min(1);
const cwd = z.string().optional().describe("Default: the workspace.");
const filled = z.string().regex(/\S/, "the prompt is empty");
const selectionReader = z
  .string()
  .optional()
  .describe("Default: the one chosen beside the selection.");

const windowCommands = ["close", "minimise", "maximise", "raise", "minimize", "maximize"] as const;

/** The fields of every action. Bindings and `action.run` each add their own to these. */
export const actionShapes = [
  { action: PlainAction },
  { action: z.literal("agent.switch"), agent: z.string() },
  {
    action: z.literal("agent.new"),
    agent: z.string().optional().describe("Its definition. Default: that of the active agent."),
    worktree: z.boolean().optional(),
    prompt: z.string().optional().describe("Its first prompt."),
  },
  {
    action: z.literal("agent.close"),
    agent: z.string().optional().describe("Default: the active one."),
  },
  {
    action: z.literal("agent.dock"),
    agent: z.string().optional().describe("A desktop agent. Default: the active one."),
  },
  {
    action: z.literal("agent.undock"),
    agent: z.string().optional().describe("A desktop agent. Default: the active one."),
  },
  {
    action: z.literal("revert"),
    agent: z.string().optional().describe("Whose last turn. Default: the active agent's."),
  },
  { action: z.literal("agent.rename"), name: AgentName },
  {
    action: z.literal("reply.delegate"),
    agent: z.string(),
    prompt: z.string().optional().describe("A template, with {reply} and {agent}."),
  },
  {
    action: z.literal("keys"),
    keys: z.string().describe('Shortcuts for the focused window, as in "ctrl+b n".'),
  },
  {
    action: z.literal("run"),
    command,
    cwd,
    env: z.array(z.string()).optional().describe("More variables to pass on, by name."),
    timeoutSeconds: z.number().min(0).max(86_400).optional().describe("Default 30; 0 for none."),
  },
  { action: z.literal("launch"), command, cwd },
  {
    action: z.literal("tool"),
    tool: z.string().min(1).max(200).describe("Its name, as `flickmux tools` lists it."),
    arguments: z
      .record(z.string(), z.unknown())
      .optional()
      .describe("Text in them is a template, as for `prompt`."),
  },
  {
    action: z.literal("text"),
    text: z
      .string()
      .min(1)
      .max(limits.typedChars)
      .refine(
        (text) => !/[^\P{Cc}\t\n]|\p{Cs}/u.test(text.replaceAll("\r\n", "\n")),
        "it cannot hold control characters other than \\n and \\t; use the keys action for those",
      )
      .describe("What to type into the window."),
  },
  {
    action: z.literal("prompt"),
    prompt: filled.describe("A template, with {selection}, {clipboard}, {title} and {reply}."),
    agent: z.string().optional().describe("Default: the active one, unless it is a terminal."),
  },
  {
    action: z.literal("selection.explain"),
    agent: selectionReader,
    prompt: filled.optional().describe("What to ask about the editor's selection."),
  },
  {
    action: z.literal("selection.change"),
    agent: selectionReader,
    prompt: filled.optional().describe("How to change the editor's selection. Default: it asks."),
  },
  { action: z.literal("window"), window: z.enum(windowCommands) },
] as const;

type Variants<Extra extends z.ZodRawShape, Shapes = typeof actionShapes> = {
  [Index in keyof Shapes]: z.ZodObject<Shapes[Index] & Extra>;
};

/** Any action together with `extra`'s fields. Strictly, an unknown key is an error. */
export function actionWith<Extra extends z.ZodRawShape>(
  extra: Extra,
  strictly = false,
): z.ZodDiscriminatedUnion<Variants<Extra>> {
  const object = strictly ? z.strictObject : z.object;
  const variants = actionShapes.map((shape) => object({ ...shape, ...extra }));
  return z.discriminatedUnion("action", variants as unknown as Variants<Extra>);
}

export const Action = actionWith({});
export type Action = z.infer<typeof Action>;
export type ActionName = Action["action"];

const namesOf = ({ action }: (typeof actionShapes)[number]): ActionName[] =>
  "options" in action ? action.options : [action.value];

export const ActionName = z.enum(actionShapes.flatMap(namesOf));

type BareName<One = Action> = One extends Action
  ? Pick<One, "action"> extends One
    ? One["action"]
    : never
  : never;

/** Those whose fields are all optional. A binding may be just such a name, and `bind` writes it so. */
export const BareAction = z.enum(
  actionShapes
    .filter(({ action: _, ...fields }) =>
      Object.values(fields).every((field) => field instanceof z.ZodOptional),
    )
    .flatMap(namesOf) as BareName[],
);
