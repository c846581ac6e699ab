import {
  type CallToolResult,
  fromJsonSchema,
  type jsonSchemaValidator,
  type McpServer,
  type RegisteredTool,
} from "@modelcontextprotocol/server";
import { type ReadyTool, schemaForModels } from "../../protocol/tools.js";
import { text } from "./result.js";
import type { ServiceLink } from "./service-link.js";

/** A call is checked against its manifest as that is then, and not as it was listed. */
const unchecked: jsonSchemaValidator = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
};

/** The manifests. Their commands run under this process, and so inside its agent's sandbox. */
export class ManifestTools {
  readonly #offered = new Map<string, { listing: string; registered: RegisteredTool }>();

  constructor(
    private readonly server: McpServer,
    private readonly link: ServiceLink,
  ) {}

  /** Leaves these. The server tells its client of each change. */
  offer(tools: ReadyTool[]): void {
    for (const [name, { listing, registered }] of this.#offered) {
      if (tools.some((tool) => listingOf(tool) === listing)) continue;
      this.#offered.delete(name);
      registered.remove();
    }
    for (const tool of tools) {
      const { name, description, inputSchema, readOnly } = tool;
      if (this.#offered.has(name)) continue;
      const registered = this.server.registerTool(
        name,
        {
          description,
          inputSchema: fromJsonSchema(schemaForModels(inputSchema), unchecked),
          annotations: { readOnlyHint: readOnly },
        },
        (args, { mcpReq }) => this.#call(name, args, mcpReq.signal),
      );
      this.#offered.set(name, { listing: listingOf(tool), registered });
    }
  }

  async #call(name: string, args: unknown, signal: AbortSignal): Promise<CallToolResult> {
    const { manifestCall } = await import("../../tools/manifest-call.js");
    const tool = await this.link.request("tool.get", { name });
    const { failure, stdout, ...rest } = await manifestCall(tool, args, process.env)(signal);
    // A model pays for each word, so it gets the output once.
    const result = { ...(failure && { failure }), ...rest, ...("json" in rest ? {} : { stdout }) };
    return { ...text(JSON.stringify(result), failure !== null), structuredContent: result };
  }
}

function listingOf({ name, description, inputSchema, readOnly }: ReadyTool): string {
  return JSON.stringify([name, description, inputSchema, readOnly]);
}
