import type { CallToolResult } from "@modelcontextprotocol/server";

export const text = (content: string, isError = false): CallToolResult => ({
  content: [{ type: "text", text: content }],
  isError,
});
