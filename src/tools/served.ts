import { setTimeout as delay } from "node:timers/promises";
import type { AgentDefinition } from "../config/agents.js";
import type { McpOffer } from "../platform/mcp-offer.js";
import { toFailure } from "../protocol/errors.js";
import { McpServerTools } from "./mcp-server-tools.js";
import { validName } from "./names.js";
import { ownServers } from "./own-servers.js";
import type { Tool } from "./tool.js";

export interface ServedTools {
  /** Those there are now, by names that are unique and valid for OpenAI. It never rejects. */
  list(): Promise<Tool[]>;
  close(): Promise<void>;
}

/** How long a turn waits for a server's list. One that comes later is for the next turn. */
const patienceMs = { flickmux: 60_000, own: 15_000 };

/** A model agent's tools from `flickmux mcp` and from the user's servers. They start at the first `list`. */
export function openServedTools(
  { definition, mcp }: { definition: Pick<AgentDefinition, "mcpServers">; mcp: McpOffer },
  onProblem: (text: string) => void,
): ServedTools {
  const env = process.env as Record<string, string>;
  const entry = { ...mcp, env, headers: {}, disabled: false };
  const flickmux = new McpServerTools("flickmux", () => entry, validName);
  const own = [...ownServers(definition.mcpServers ?? {}, { cwd: process.cwd(), env }).values()];
  const listers = [
    lister(flickmux, patienceMs.flickmux, onProblem),
    ...own.map((server) => lister(server, patienceMs.own, onProblem)),
  ];
  return {
    async list() {
      const all = (await Promise.all(listers.map((list) => list()))).flat();
      return all.filter((tool) => all.find(({ name }) => name === tool.name) === tool);
    },
    async close() {
      await Promise.all([flickmux, ...own].map((server) => server.close()));
    },
  };
}

/** A server that has let a turn down is tried again at each, but not waited for until it has answered. */
function lister(
  server: McpServerTools,
  waitMs: number,
  onProblem: (text: string) => void,
): () => Promise<Tool[]> {
  let problem: string | null = null;
  let attempt: Promise<Tool[]> | null = null;
  const report = (text: string): Tool[] => {
    if (text !== problem) onProblem(text);
    problem = text;
    return [];
  };
  async function tryOnce(): Promise<Tool[]> {
    try {
      const tools = await server.list();
      problem = null;
      return tools;
    } catch (error) {
      return report(toFailure(error).message);
    } finally {
      attempt = null;
    }
  }
  return async () => {
    attempt ??= tryOnce();
    if (problem) return [];
    const tools = await Promise.race([attempt, delay(waitMs, null, { ref: false })]);
    return tools ?? report(`The MCP server ${server.name} is slow, so this turn is without it.`);
  };
}
