import * as z from "zod";

const JsonObject = z.record(z.string(), z.unknown());

export const ToolArguments = JsonObject.describe(
  "Text is read as JSON where the tool's schema wants another type.",
);

export const ListedTool = z.object({
  name: z.string(),
  source: z.enum(["user", "repository", "server"]),
  state: z.enum(["ready", "unapproved", "changed"]),
  description: z.string(),
  inputSchema: JsonObject,
  readOnly: z.boolean(),
  file: z.string().optional().describe("Its manifest."),
  review: z
    .object({
      manifest: JsonObject,
      files: z.array(z.string()).describe("Those of the repository that its command names."),
      digest: z.string().describe("It stands for the manifest and those files."),
    })
    .optional()
    .describe("Of a repository's tool: what the user approves."),
});
export type ListedTool = z.infer<typeof ListedTool>;

export const ReadyTool = z
  .object({
    name: z.string(),
    description: z.string(),
    inputSchema: JsonObject,
    readOnly: z.boolean(),
    command: z.array(z.string()),
    env: z.array(z.string()),
    timeoutSeconds: z.number(),
    maxOutputChars: z.number(),
    sandbox: JsonObject.nullable(),
    manifestDir: z.string(),
    cwd: z.string(),
  })
  .describe("A manifest that may run, with its defaults, and where it runs.");
export type ReadyTool = z.infer<typeof ReadyTool>;

export const ToolResult = z.object({
  failure: z.string().nullable().describe("Why it did not succeed, in words."),
  exitCode: z.int().nullable().describe("Null after a signal, and for an MCP server's tool."),
  stdout: z.string(),
  stderr: z.string(),
  timedOut: z.boolean(),
  cut: z.boolean().describe("The middle of some output is left out, and the place is marked."),
  json: z.unknown().optional().describe("`stdout` as data, if it is a JSON object or list."),
});
export type ToolResult = z.infer<typeof ToolResult>;

/** Anthropic and OpenAI refuse a whole request for one of these at the top of a tool's schema. */
export function schemaForModels({
  anyOf,
  oneOf,
  allOf,
  ...schema
}: Record<string, unknown>): Record<string, unknown> {
  if (!anyOf && !oneOf && !allOf) return schema;
  const rule = `The arguments must also fit ${JSON.stringify({ anyOf, oneOf, allOf })}`;
  return { properties: {}, ...schema, description: `${schema.description ?? ""} ${rule}`.trim() };
}
