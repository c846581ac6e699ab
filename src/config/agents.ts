import { basename, dirname, isAbsolute, resolve } from "node:path";
import which from "which";
import * as z from "zod";
import { profileOf } from "../agents/kinds/profiles.js";
import { userShell } from "../platform/login-shell.js";
import { codingKinds, isChatKind, isCodingKind } from "../protocol/kinds.js";
import { limits } from "../protocol/limits.js";
import { AgentId, AgentName } from "../protocol/names.js";
import { AgentKind, type TerminalSettings } from "../protocol/state.js";
import { type Delegation, delegationFields } from "./delegation.js";
import { expandHome } from "./home.js";
import { parseJsonc, readText } from "./jsonc.js";
import { type ModelSettings, modelFields, modelProblems, modelSettingsOf } from "./model.js";
import { Prices } from "./prices.js";
import { Remotes } from "./remotes.js";
import { type Sandbox, SandboxSetting, sandboxOf } from "./sandbox.js";
import { terminalFields } from "./terminal.js";
import { McpServers } from "./tools-servers.js";
import { type Trace, TraceSetting, traceOf, Upstreams } from "./tracing.js";
import { WindowRule } from "./window-rule.js";

const AgentEntry = z.strictObject({
  id: AgentId,
  name: AgentName.optional(),
  kind: AgentKind.optional(),
  command: z.string().min(1).optional(),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
  configDir: z.string().min(1).optional().describe("An isolated configuration folder."),
  silenceMs: z
    .number()
    .min(50)
    .max(600_000)
    .optional()
    .describe("Silence that ends a terminal agent's turn."),
  shellIntegration: z
    .boolean()
    .optional()
    .describe("Has bash, zsh or fish mark where each command ends. Default: true."),
  delegable: z
    .boolean()
    .optional()
    .describe("Takes work from other agents. Default: all but terminals."),
  local: z
    .boolean()
    .optional()
    .describe("It keeps text on this machine. Default: terminals, and models on loopback."),
  ...modelFields,
  sandbox: SandboxSetting.optional(),
  trace: TraceSetting.optional(),
  snapshots: z.boolean().optional().describe("Default: as beside `agents`."),
  window: WindowRule.optional().describe("Where a desktop agent is."),
  dock: z.boolean().optional().describe("False only raises a desktop agent. Default: true."),
  sleep: z.enum(["suspend", "exit", "never"]).optional(),
  sleepAfterSeconds: z.number().positive().max(604_800).optional(),
});
type AgentEntry = z.infer<typeof AgentEntry>;

const canSuspend = process.platform !== "win32";

export const AgentsFile = z
  .strictObject({
    $schema: z.string().optional(),
    handOff: z
      .boolean()
      .default(true)
      .describe("Tell the next coding agent what you were asking the last."),
    notifications: z.boolean().default(true),
    snapshots: z.boolean().default(true).describe("Record what each turn does to the files."),
    ...terminalFields,
    ...delegationFields,
    localOnly: z
      .array(
        z
          .string()
          .refine(
            (path) => isAbsolute(expandHome(path)),
            "expected a full path, or one that starts with ~/",
          ),
      )
      .max(1000)
      .default([])
      .describe("Folders in which only local agents may work."),
    remotes: Remotes,
    upstreams: Upstreams,
    mcpServers: McpServers,
    prices: Prices.default({}),
    agents: z
      .array(AgentEntry)
      .min(1, "list at least one agent, or delete the file to use the ones found on PATH")
      .max(limits.agents)
      .superRefine((agents, context) => {
        agents.forEach(({ id }, index) => {
          if (agents.findIndex((other) => other.id === id) === index) return;
          context.addIssue({
            code: "custom",
            path: [index, "id"],
            message: `"${id}" is used twice`,
          });
        });
      })
      .optional(),
  })
  .superRefine(({ agents = [], mailbox }, context) => {
    for (const [index, entry] of agents.entries()) {
      const { kind, window, sleep, trace, sandbox } = entry;
      const report = (message: string): void =>
        context.addIssue({ code: "custom", path: ["agents", index], message });
      if ((kind === "mailbox" || (kind === "desktop" && entry.delegable)) && !mailbox)
        report(`a ${kind} agent needs "mailbox": "<folder>" beside "agents"`);
      if ((kind === "desktop") !== Boolean(window))
        report('"kind": "desktop" and "window" go together');
      if (kind !== "desktop" && entry.dock !== undefined) report('"dock" is for a desktop agent');
      if (isByMail(kind) && trace)
        report(`a ${kind} agent runs outside flickmux, which cannot trace it`);
      if (isByMail(kind) && sandbox)
        report(`a ${kind} agent runs outside flickmux, which cannot put it in a sandbox`);
      for (const problem of modelProblems(entry, agents)) report(problem);
      if (sleep === "suspend" && sandboxOf(sandbox)?.image)
        report('flickmux cannot suspend a container: set "sleep" to "exit" or "never"');
      if (sleep === "suspend" && !canSuspend)
        report('Windows cannot suspend a program: set "sleep" to "exit" or "never"');
    }
  });

function isByMail(kind: AgentKind | undefined): boolean {
  return kind === "mailbox" || kind === "desktop";
}

type AgentsFile = z.infer<typeof AgentsFile>;

export interface AgentDefinition {
  id: string;
  name: string;
  kind: AgentKind;
  command: string;
  args: string[];
  env: Record<string, string>;
  configDir: string | null;
  silenceMs: number;
  shellIntegration: boolean;
  sleep: "suspend" | "exit" | "never";
  sleepAfterMs: number;
  delegable: boolean;
  /** Null leaves it to its kind and its endpoint. */
  local: boolean | null;
  /** It has no terminal, and is reached through the mailbox. */
  byMail: boolean;
  window: WindowRule | null;
  /** Its window may be docked. */
  docks: boolean;
  /** Its entry names a command, which opens that window. */
  launches: boolean;
  model: ModelSettings | null;
  /** The user's. Only a model or an ACP agent has any. */
  mcpServers: McpServers;
  sandbox: Sandbox | null;
  trace: Trace | null;
  handOff: boolean;
  notify: boolean;
  snapshots: boolean;
}

export interface AgentsConfig {
  agents: AgentDefinition[];
  delegation: Delegation;
  localOnly: string[];
  remotes: Remotes;
  terminal: TerminalSettings;
  prices: Prices;
  mcpServers: McpServers;
}

/** The agents that `file` lists or, without a list, the ones found on `env`'s PATH. */
export function loadAgentsFile(file: string, env: NodeJS.ProcessEnv): AgentsConfig {
  return parseAgentsFile(file, readText(file) ?? "", env);
}

export function parseAgentsFile(file: string, text: string, env: NodeJS.ProcessEnv): AgentsConfig {
  const settings = parseJsonc(file, text, AgentsFile);
  const { maxTurns, maxSiblings, budget, routes, mailbox } = settings;
  const folder = dirname(file);
  return {
    agents: (settings.agents ?? discoverAgents(env)).map((entry) =>
      define(entry, settings, folder),
    ),
    terminal: { prefix: settings.prefix, mouse: settings.mouse },
    prices: settings.prices,
    localOnly: settings.localOnly.map(expandHome),
    remotes: settings.remotes,
    mcpServers: settings.mcpServers,
    delegation: {
      maxTurns,
      maxSiblings,
      budget,
      routes,
      mailbox: mailbox && resolve(folder, expandHome(mailbox)),
    },
  };
}

/** The agents that are listed or, without a list, all that some PATH could give. */
export function possibleAgents({ agents }: AgentsFile): { id: string; kind: AgentKind }[] {
  const entries = agents ?? [...codingKinds, "shell", "node"].map((id) => ({ id }));
  return entries.map((entry) => ({ id: entry.id, kind: kindOf(entry) }));
}

function kindOf({ id, kind }: AgentEntry): AgentKind {
  return kind ?? (isCodingKind(id) ? id : "terminal");
}

function discoverAgents(env: NodeJS.ProcessEnv): AgentEntry[] {
  const found = codingKinds
    .filter((id) => which.sync(id, { path: env.PATH, nothrow: true }))
    .map((id) => ({ id }));
  const command = userShell(env);
  const shell = { id: "shell", name: basename(command), command };
  // A first swipe needs somewhere to go.
  const repl = { id: "node", name: "Node REPL", command: process.execPath };
  return found.length > 0 ? [...found, shell] : [shell, repl];
}

function define(entry: AgentEntry, settings: AgentsFile, folder: string): AgentDefinition {
  const kind = kindOf(entry);
  const byMail = isByMail(kind);
  const coding = isCodingKind(kind) || isChatKind(kind);
  const sandbox = sandboxOf(entry.sandbox, folder);
  const env = { ...entry.env };
  const variable = profileOf(kind)?.configDir.variable;
  const configDir =
    variable && entry.configDir ? resolve(folder, expandHome(entry.configDir)) : null;
  if (variable && configDir) env[variable] = configDir;
  return {
    id: entry.id,
    name: entry.name ?? profileOf(entry.id)?.name ?? entry.id,
    kind,
    command: expandHome(entry.command ?? (isCodingKind(kind) ? kind : entry.id)),
    args: (entry.args ?? []).map(expandHome),
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, expandHome(value)])),
    configDir,
    silenceMs: entry.silenceMs ?? 2000,
    shellIntegration: entry.shellIntegration ?? true,
    // In a shell, a quiet build looks idle.
    sleep: entry.sleep ?? (coding && canSuspend && !sandbox?.image ? "suspend" : "never"),
    sleepAfterMs: (entry.sleepAfterSeconds ?? 300) * 1000,
    // A shell has no dialogs: whatever reaches it, it runs.
    delegable: entry.delegable ?? (byMail ? Boolean(settings.mailbox) : kind !== "terminal"),
    local: entry.local ?? null,
    byMail,
    window: entry.window ?? null,
    docks: kind === "desktop" && entry.dock !== false,
    launches: kind === "desktop" && entry.command !== undefined,
    model: modelSettingsOf(entry, settings.agents ?? []),
    mcpServers: isChatKind(kind) ? settings.mcpServers : {},
    sandbox,
    trace: traceOf(entry.trace, settings.upstreams),
    handOff: settings.handOff && coding,
    notify: settings.notifications,
    snapshots: entry.snapshots ?? settings.snapshots,
  };
}
