import type { JSONRPCMessage } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

/** Answers a call to an unknown tool with a failed result, which callers rely on, and not an error. */
export class StdioTransport extends StdioServerTransport {
  override send(message: JSONRPCMessage): Promise<void> {
    const isUnknownTool = "error" in message && /^Tool .* not found$/s.test(message.error.message);
    if (!isUnknownTool || message.id === undefined) return super.send(message);
    const text = `MCP error ${message.error.code}: ${message.error.message}`;
    const result = { content: [{ type: "text", text }], isError: true };
    return super.send({ jsonrpc: "2.0", id: message.id, result });
  }
}
