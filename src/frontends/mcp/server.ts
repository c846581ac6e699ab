import { McpServer } from "@modelcontextprotocol/server";
import type { Client } from "../../client/index.js";
import { AgentTools } from "./agent-tools.js";
import { AskTools } from "./ask-tools.js";
import { ManifestTools } from "./manifest-tools.js";
import { ServiceLink } from "./service-link.js";

export interface McpOptions {
  version: string;
  /** A live client. It is asked for at each call, so the tools outlast a restart of the service. */
  client(): Promise<Client>;
  /** How long a call may wait before it hands back an id, within the MCP client's own time limit. */
  waitSeconds: number;
  /** The agent that this server runs under, if flickmux started it. */
  self: string | undefined;
}

/** The MCP tools through which an agent hands work to the others, and the manifests. */
export async function createMcpServer({
  version,
  client,
  waitSeconds,
  self,
}: McpOptions): Promise<McpServer> {
  const server = new McpServer({ name: "flickmux", version });
  const link = new ServiceLink(client);
  const askTools = new AskTools(server, link, waitSeconds);
  const agentTools = new AgentTools(link, self);
  link.onAgents = (agents) => {
    askTools.offer(agents.filter(({ id }) => id !== self));
    agentTools.notePresent(agents);
  };
  const manifestTools = new ManifestTools(server, link);
  link.onTools = (tools) => manifestTools.offer(tools);
  await Promise.all([link.agents(), link.tools()]);
  askTools.registerFixed();
  agentTools.register(server);
  return server;
}
