import type { AgentDefinition } from "../config/agents.js";
import type { McpOffer } from "../platform/mcp-offer.js";
import { toFailure } from "../protocol/errors.js";
import { McpServerTools } from "./mcp-server-tools.js";
import { ownServers, validName } from "./own-servers.js";
import type { Tool } from "./tool.js";

export interface ServedTools {
  /** Those there are now, by names that are unique and valid for OpenAI. It never rejects. */
  list(): Promise<Tool[]>;
  close(): Promise<void>;
}

/** So that a server that hangs does not hold up every turn. */
const retryMs = 60_000;

/** A model agent's tools from `flickmux mcp` and from the user's servers. They start at the first `list`. */
export function openServedTools(
  { definition, mcp }: { definition: Pick<AgentDefinition, "mcpServers">; mcp: McpOffer },
  onProblem: (text: string) => void,
): ServedTools {
  const env = process.env as Record<string, string>;
  const entry = { ...mcp, env, headers: {}, disabled: false };
  const servers = [
    new McpServerTools("flickmux", () => entry, validName),
    ...ownServers(definition.mcpServers ?? {}, { cwd: process.cwd(), env }).values(),
  ];
  const failures = new Map<McpServerTools, { message: string; at: number }>();

  async function toolsOf(server: McpServerTools): Promise<Tool[]> {
    const last = failures.get(server);
    if (last && performance.now() < last.at + retryMs) return [];
    try {
      const tools = await server.list();
      failures.delete(server);
      return tools;
    } catch (error) {
      const { message } = toFailure(error);
      if (message !== last?.message) onProblem(message);
      failures.set(server, { message, at: performance.now() });
      return [];
    }
  }

  return {
    async list() {
      const all = (await Promise.all(servers.map(toolsOf))).flat();
      return all.filter((tool) => all.find(({ name }) => name === tool.name) === tool);
    },
    async close() {
      await Promise.all(servers.map((server) => server.close()));
    },
  };
}
