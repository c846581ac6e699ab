import { resolve } from "node:path";
import { expandHome } from "../config/home.js";
import type { McpServerEntry, McpServers } from "../config/tools-servers.js";
import { type Place, usualName } from "../platform/programs.js";
import { refuse } from "../protocol/errors.js";
import { McpServerTools } from "./mcp-server-tools.js";
import { prefixOf, validName } from "./names.js";

/** The user's servers by name, none of them started yet. */
export function ownServers(servers: McpServers, place: Place): Map<string, McpServerTools> {
  const enabled = Object.entries(servers).filter(([, { disabled }]) => !disabled);
  return new Map(
    enabled.map(([name, entry]) => {
      const nameOf = (tool: string): string => validName(prefixOf(name) + tool);
      return [name, new McpServerTools(name, () => expanded(name, entry, place), nameOf)];
    }),
  );
}

/** With its variables and `~` filled in. Throws if a variable is not set. */
export function expanded(name: string, entry: McpServerEntry, { cwd, env }: Place): McpServerEntry {
  const fill = (text: string): string =>
    expandHome(text).replace(
      /\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/g,
      (_, variable: string, otherwise?: string) =>
        (env[usualName(variable)] || otherwise) ??
        refuse(`The MCP server ${name} needs ${variable}. Set it in your shell profile.`),
    );
  const fillAll = (texts: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, fill(text)]));
  return {
    ...entry,
    command: entry.command && fill(entry.command),
    args: entry.args.map(fill),
    // The service's own PATH may not be the user's.
    env: { ...(env.PATH && { PATH: env.PATH }), ...fillAll(entry.env) },
    cwd: resolve(cwd, fill(entry.cwd ?? ".")),
    url: entry.url && fill(entry.url),
    headers: fillAll(entry.headers),
  };
}
