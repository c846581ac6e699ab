import {
  type CallToolResult,
  Client,
  type Tool as ListedTool,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { McpServerEntry } from "../config/tools-servers.js";
import { lastOf } from "../platform/run-failure.js";
import { hasCode, refuse, toFailure } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";

/** One run of an MCP server, or one session with a remote one. Each failure says what went wrong. */
export class McpConnection {
  isClosed = false;
  readonly #client = new Client({ name: "flickmux", version: "1" });
  readonly #transport: Transport;
  #lastErrors = "";

  /** Nothing in `entry` is left to expand. */
  constructor(
    private readonly name: string,
    private readonly entry: McpServerEntry,
  ) {
    this.#transport = entry.url ? this.#remote(entry.url) : this.#local(entry.command ?? "");
    this.#client.onclose = () => void this.close();
  }

  async open(): Promise<void> {
    await this.#explained(this.#client.connect(this.#transport, this.#patience()));
  }

  async list(): Promise<ListedTool[]> {
    if (!this.#client.getServerCapabilities()?.tools) return [];
    return (await this.#explained(this.#client.listTools({}, this.#patience()))).tools;
  }

  call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    const options = { ...this.#patience(), signal };
    return this.#explained(this.#client.callTool({ name, arguments: args }, options), signal);
  }

  async close(): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    await this.#client.close().catch(() => {});
  }

  #patience(): { timeout: number } {
    return { timeout: this.entry.timeoutSeconds * 1000 };
  }

  #remote(address: string): Transport {
    if (!URL.canParse(address)) refuse(`The "url" of the MCP server ${this.name} is not a URL.`);
    const options = { requestInit: { headers: this.entry.headers } };
    const Kind = this.entry.type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
    return new Kind(new URL(address), options);
  }

  #local(command: string): Transport {
    const { args, env, cwd } = this.entry;
    const transport = new StdioClientTransport({ command, args, env, cwd, stderr: "pipe" });
    transport.stderr?.on("data", (chunk: Buffer) => {
      this.#lastErrors = (this.#lastErrors + chunk).slice(-limits.runOutputChars);
    });
    return transport;
  }

  async #explained<T>(request: Promise<T>, signal?: AbortSignal): Promise<T> {
    try {
      return await request;
    } catch (error) {
      signal?.throwIfAborted();
      const said = lastOf(this.#lastErrors);
      return refuse(`The MCP server ${this.name} ${this.#cause(error)}${said && `\n${said}`}`);
    }
  }

  #cause(error: unknown): string {
    const { command, timeoutSeconds } = this.entry;
    if (hasCode(error, "ENOENT")) return `cannot start: ${command}, or its folder, is missing.`;
    if (hasCode(error, "REQUEST_TIMEOUT")) return `did not answer within ${timeoutSeconds} s.`;
    if (hasCode(error, "CONNECTION_CLOSED")) return "has ended.";
    const reason = error instanceof TypeError && error.cause ? error.cause : error;
    return `failed: ${toFailure(reason).message.slice(0, limits.previewChars)}`;
  }
}
