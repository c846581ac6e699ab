import type { CallToolResult, Tool as ListedTool } from "@modelcontextprotocol/client";
import type { McpServerEntry } from "../config/tools-servers.js";
import { toFailure } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import { schemaForModels } from "../protocol/tools.js";
import { CappedOutput } from "./capped-output.js";
import { McpConnection } from "./mcp-connection.js";
import type { Tool } from "./tool.js";

/** One server's tools. It is started when first needed, and again after it has ended. */
export class McpServerTools {
  #connection: McpConnection | undefined;
  #opened: Promise<McpConnection> | undefined;

  constructor(
    readonly name: string,
    private readonly entry: () => McpServerEntry,
    private readonly nameOf: (tool: string) => string,
  ) {}

  async list(): Promise<Tool[]> {
    const earlier = this.#connection;
    const connection = await this.#connect();
    const all = await connection.list().catch(async (error: unknown) => {
      // Only a request shows that a remote server has started anew, and forgotten the session.
      if (connection !== earlier || !connection.isClosed) throw error;
      return (await this.#connect()).list();
    });
    return all.map((listed) => this.#toolOf(listed));
  }

  async close(): Promise<void> {
    await this.#connection?.close();
  }

  #connect(): Promise<McpConnection> {
    if (this.#opened && !this.#connection?.isClosed) return this.#opened;
    const connection = new McpConnection(this.name, this.entry());
    this.#connection = connection;
    this.#opened = connection.open().then(
      () => connection,
      (error: unknown) => {
        void connection.close();
        throw error;
      },
    );
    return this.#opened;
  }

  #toolOf({ name, description = "", inputSchema, annotations }: ListedTool): Tool {
    return {
      name: this.nameOf(name),
      description,
      inputSchema: schemaForModels(inputSchema),
      readOnly: annotations?.readOnlyHint === true,
      call: async (args, signal) => {
        try {
          const connection = await this.#connect();
          const result = await connection.call(name, args as Record<string, unknown>, signal);
          const output = new CappedOutput(limits.toolOutputChars).add(textOf(result));
          return { text: output.finish(), isError: result.isError === true, cut: output.isCut };
        } catch (error) {
          signal.throwIfAborted();
          return { text: toFailure(error).message, isError: true };
        }
      },
    };
  }
}

function textOf({ content, structuredContent }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return part.uri;
    if (part.type === "resource" && "text" in part.resource) return part.resource.text;
    return `[${part.type} left out]`;
  });
  return parts.join("\n") || (JSON.stringify(structuredContent) ?? "");
}
