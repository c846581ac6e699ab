import * as z from "zod";

const Texts = z.record(z.string(), z.string());

const ServerEntry = z
  .strictObject({
    type: z.enum(["stdio", "http", "streamable-http", "sse"]).optional(),
    command: z.string().min(1).optional(),
    args: z.array(z.string()).default([]),
    env: Texts.default({}),
    cwd: z.string().min(1).optional().describe("Default: the folder of whoever calls it."),
    url: z.string().min(1).optional(),
    headers: Texts.default({}),
    disabled: z.boolean().default(false),
    timeoutSeconds: z
      .number()
      .positive()
      .max(3600)
      .default(60)
      .describe("How long it may take to start, and to answer a call."),
  })
  .refine(({ command, url }) => !command !== !url, 'give either "command" or "url"');
export type McpServerEntry = z.infer<typeof ServerEntry>;

/** As other programs write them, so that an entry can be pasted. */
export const McpServers = z
  .record(z.string().min(1), ServerEntry)
  .default({})
  .describe(
    "Your MCP servers, by name. Model agents, ACP agents and the `tool` action can call their tools.",
  );
export type McpServers = z.infer<typeof McpServers>;
