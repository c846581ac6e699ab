import * as z from "zod";
import { ignorer } from "../../../files/ignored.js";
import type { Located } from "../../../files/inside.js";
import type { Tool, ToolReply } from "../../../tools/tool.js";

/** A call that has been checked, and has done nothing yet. */
export interface Plan {
  /** What the user is shown and asked about. Null if it needs no yes. */
  question: Record<string, unknown> | null;
  carryOut(signal: AbortSignal): Promise<ToolReply>;
}

/** A tool as a model agent has it. What it throws goes back to the model. */
export interface Offer extends Pick<Tool, "name" | "description" | "inputSchema"> {
  plan(args: Record<string, unknown>): Promise<Plan>;
}

/** The call itself is wrong, whatever is in the folder. */
export class BadCall extends Error {}

export function builtIn<Schema extends z.ZodObject>(
  name: string,
  description: string,
  schema: Schema,
  plan: (args: z.output<Schema>) => Promise<Plan>,
): Offer {
  return {
    name,
    description,
    inputSchema: z.toJSONSchema(schema, { io: "input" }),
    async plan(args) {
      // Models often fill in null for what they leave out.
      const given = Object.entries(args).filter(([, value]) => value !== null);
      const { data, error } = schema.safeParse(Object.fromEntries(given));
      if (error) throw new BadCall(`Invalid arguments for ${name}:\n${z.prettifyError(error)}`);
      return plan(data);
    },
  };
}

export function done(text: string): ToolReply {
  return { text, isError: false };
}

/** Secrets such as .env are in what git ignores, so the user is asked before a model sees that. */
export function questionIfIgnored(
  root: string,
  { names }: Located,
  isFolder: boolean,
): Plan["question"] {
  if (!ignorer(root)(names, isFolder)) return null;
  return { path: names.join("/"), reason: "It is ignored by git, and may hold secrets." };
}
