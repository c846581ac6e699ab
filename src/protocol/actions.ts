import * as z from "zod";

/** Actions that need nothing but their name. */
export const PlainAction = z.enum([
  "agent.next",
  "agent.previous",
  "agent.attention",
  "agent.interrupt",
  "panel.submit",
  "panel.menu",
  "panel.sidebar",
  "session.clear",
  "reply.copy",
  "undo",
  "pause",
]);

/** The fields of every action. Bindings and `action.run` each add their own to these. */
export const actionShapes = [
  { action: PlainAction },
  { action: z.literal("agent.switch"), agent: z.string() },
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
    command: z
      .array(
        z.string(),
        'write the program and its arguments as a list, as in ["tmux", "next-window"]',
      )
      .min(1),
    cwd: z.string().optional().describe("Default: the workspace."),
    env: z.array(z.string()).optional().describe("More variables to pass on, by name."),
    timeoutSeconds: z.number().min(0).max(86_400).optional().describe("Default 30; 0 for none."),
  },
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

export const ActionName = z.enum(
  actionShapes.flatMap(({ action }): ActionName[] =>
    "options" in action ? action.options : [action.value],
  ),
);
