// A user's MCP server, on the earlier SDK as most are. With `http`, it prints its port.
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import * as z from "zod";

function notes(login) {
  const server = new McpServer({ name: "notes", version: "1" });
  server.registerTool(
    "add",
    { inputSchema: { a: z.number(), b: z.number() }, annotations: { readOnlyHint: true } },
    ({ a, b }) => ({ content: [{ type: "text", text: JSON.stringify({ sum: a + b, login }) }] }),
  );
  server.registerTool("die.now", {}, () => {
    console.error("Out of luck.");
    process.exit(1);
  });
  return server;
}

if (process.argv[2] === "http") {
  const { StreamableHTTPServerTransport } = await import(
    "@modelcontextprotocol/sdk/server/streamableHttp.js"
  );
  const http = createServer(async (request, response) => {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await notes(request.headers.authorization).connect(transport);
    await transport.handleRequest(request, response);
  }).listen(0, "127.0.0.1", () => console.log(http.address().port));
} else await notes(process.env.LOGIN).connect(new StdioServerTransport());
