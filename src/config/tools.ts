import * as z from "zod";
import { limits } from "../protocol/limits.js";
import { SandboxSetting } from "./sandbox.js";

/** A model agent's own tools, and those of `flickmux mcp`. */
const builtIn =
  /^(read|list|search|edit|write|run|ask|ask_.*|task_result|list_agents|(new|close|rename)_agent)$/;

/** Coding agents put `mcp__flickmux__` before it, and APIs take 64 characters. */
const ToolName = z
  .string()
  .regex(
    /^(?!.*__)[a-z][a-z0-9_-]{0,47}$/,
    "a name is up to 48 of a-z, 0-9, - and _, with a letter first and no __",
  )
  .refine((name) => !builtIn.test(name), "one of flickmux's own tools has this name");

const InputSchema = z.looseObject({
  type: z.literal("object", 'the arguments are an object: write "type": "object"'),
  properties: z.record(z.string(), z.looseObject({})).optional(),
  required: z.array(z.string()).optional(),
});
export type InputSchema = z.infer<typeof InputSchema>;

export const ToolManifest = z.strictObject({
  $schema: z.string().optional(),
  name: ToolName,
  description: z
    .string()
    .regex(/\S/, "say what it does")
    .max(4000)
    .describe("A model decides by this when to call it."),
  inputSchema: InputSchema.default({ type: "object", properties: {} }).describe(
    "A JSON Schema of its arguments, draft 2020-12 or draft-07.",
  ),
  command: z
    .array(
      z.string(),
      'write the program and its arguments as a list, as in ["wc", "-l", "{file}"]',
    )
    .min(1)
    .max(200)
    .describe("No shell reads it. {name} is an argument, and {manifestDir} this file's folder."),
  env: z
    .array(z.string(), 'write a list of names, as in ["GITHUB_TOKEN"]')
    .max(100)
    .default([])
    .describe("More variables to pass on, by name."),
  timeoutSeconds: z.number().positive().max(3600).default(30),
  maxOutputChars: z
    .int()
    .min(100)
    .max(limits.toolOutputChars)
    .default(limits.runOutputChars)
    .describe("Of stdout, and of stderr."),
  readOnly: z
    .boolean()
    .default(false)
    .describe("It changes nothing, so a model agent need not ask."),
  sandbox: SandboxSetting.optional(),
});
export type ToolManifest = z.infer<typeof ToolManifest>;
