import { setTimeout as delay } from "node:timers/promises";
import {
  type CallToolResult,
  Client,
  type Tool as ListedTool,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import type { McpServerEntry } from "../config/tools-servers.js";
import { lastOf } from "../platform/run-failure.js";
import { hasCode, refuse, toFailure } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import { ServerProcess } from "./server-process.js";

/** One run of an MCP server, or one session with a remote one. Each failure says what went wrong. */
export class McpConnection {
  isClosed = false;
  readonly #client = new Client({ name: "flickmux", version: "1" });
  readonly #transport: Transport;
  #lastErrors = "";
  #closed: Promise<void> | undefined;

  /** Nothing in `entry` is left to expand. */
  constructor(
    private readonly name: string,
    private readonly entry: McpServerEntry,
  ) {
    this.#transport = entry.url ? this.#remote(entry.url) : this.#local(entry.command ?? "");
    this.#client.onclose = () => void this.close();
  }

  async open(): Promise<void> {
    // The SDK's time-out begins only once an event stream is open.
    const late = delay(this.#patience().timeout, null, { ref: false }).then(() =>
      Promise.reject(new SdkError(SdkErrorCode.RequestTimeout, "")),
    );
    const connected = this.#client.connect(this.#transport, this.#patience());
    await this.#explained(Promise.race([connected, late]));
  }

  async list(): Promise<ListedTool[]> {
    if (!this.#client.getServerCapabilities()?.tools) return [];
    return (await this.#explained(this.#client.listTools({}, this.#patience()))).tools;
  }

  call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    const options = { ...this.#patience(), signal };
    return this.#explained(this.#client.callTool({ name, arguments: args }, options), signal);
  }

  close(): Promise<void> {
    this.isClosed = true;
    // A transport calls `onclose`, and so this, while it closes.
    this.#closed ??= Promise.resolve().then(() => this.#transport.close().catch(() => {}));
    return this.#closed;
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
    const transport = new ServerProcess({ command, args, env, cwd, stderr: "pipe" });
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
      // After anything but its own answer, the next use begins afresh.
      if (!(error instanceof ProtocolError)) void this.close();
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
