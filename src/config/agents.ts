import { homedir } from "node:os";
import { basename } from "node:path";
import which from "which";
import * as z from "zod";
import { userShell } from "../platform/login-environment.js";
import { limits } from "../protocol/limits.js";
import { AgentKind } from "../protocol/state.js";
import { parseJsonc, readText } from "./jsonc.js";

const knownAgents: Record<string, string> = {
  claude: "Claude Code",
  codex: "Codex",
  pi: "Pi",
  hermes: "Hermes",
};

const AgentEntry = z.strictObject({
  id: z.string().regex(/^[A-Za-z0-9_-]{1,48}$/, "use up to 48 letters, digits, - and _"),
  name: z.string().min(1).max(80).optional(),
  kind: AgentKind.optional(),
  command: z.string().min(1).optional(),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
  configDir: z.string().min(1).optional(),
});
type AgentEntry = z.infer<typeof AgentEntry>;

export const AgentsFile = z.strictObject({
  $schema: z.string().optional(),
  agents: z
    .array(AgentEntry)
    .min(1, "list at least one agent, or delete the file to use the ones found on PATH")
    .max(limits.agents)
    .superRefine((agents, context) => {
      agents.forEach(({ id }, index) => {
        if (agents.findIndex((other) => other.id === id) === index) return;
        context.addIssue({ code: "custom", path: [index, "id"], message: `"${id}" is used twice` });
      });
    })
    .optional(),
});

export interface AgentDefinition {
  id: string;
  name: string;
  kind: AgentKind;
  command: string;
  args: string[];
  env: Record<string, string>;
}

const configDirVariables: Partial<Record<AgentKind, string>> = {
  claude: "CLAUDE_CONFIG_DIR",
  codex: "CODEX_HOME",
  pi: "PI_CODING_AGENT_DIR",
  hermes: "HERMES_HOME",
};

/** The agents that `file` lists or, without a list, the ones found on `env`'s PATH. */
export function loadAgents(file: string, env: NodeJS.ProcessEnv): AgentDefinition[] {
  const { agents } = parseJsonc(file, readText(file) ?? "", AgentsFile);
  return (agents ?? discoverAgents(env)).map(define);
}

function discoverAgents(env: NodeJS.ProcessEnv): AgentEntry[] {
  const found = Object.keys(knownAgents)
    .filter((id) => which.sync(id, { path: env.PATH, nothrow: true }))
    .map((id) => ({ id }));
  const command = userShell(env);
  const shell = { id: "shell", name: basename(command), command };
  // A first swipe needs somewhere to go.
  const repl = { id: "node", name: "Node REPL", command: process.execPath };
  return found.length > 0 ? [...found, shell] : [shell, repl];
}

function define(entry: AgentEntry): AgentDefinition {
  const known = Object.hasOwn(knownAgents, entry.id);
  const kind = entry.kind ?? (known ? AgentKind.parse(entry.id) : "terminal");
  const env = { ...entry.env };
  const variable = configDirVariables[kind];
  if (variable && entry.configDir) env[variable] = entry.configDir;
  return {
    id: entry.id,
    name: entry.name ?? ((known && knownAgents[entry.id]) || entry.id),
    kind,
    command: expandHome(entry.command ?? (kind === "terminal" ? entry.id : kind)),
    args: (entry.args ?? []).map(expandHome),
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, expandHome(value)])),
  };
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => homedir());
}
