// A user's MCP server, on the earlier SDK as most are. With `http`, it prints its port,
// and remembers only its latest session.
import { randomUUID } from "node:crypto";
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
  const { SSEServerTransport } = await import("@modelcontextprotocol/sdk/server/sse.js");
  let session;
  const http = createServer(async (request, response) => {
    const { url, headers } = request;
    const begin = (transport) => {
      session = transport;
      return notes(headers.authorization).connect(transport);
    };
    if (url === "/sse") return begin(new SSEServerTransport("/post", response));
    if (url.startsWith("/post")) return session.handlePostMessage(request, response);
    const id = headers["mcp-session-id"];
    if (id && id !== session?.sessionId) return response.writeHead(404).end();
    if (!id) await begin(new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID }));
    await session.handleRequest(request, response);
  }).listen(0, "127.0.0.1", () => console.log(http.address().port));
} else await notes(process.env.LOGIN).connect(new StdioServerTransport());
