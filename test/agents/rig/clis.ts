import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { ToolCall } from "./dialects.js";

export const cliKinds = ["claude", "codex", "pi"] as const;
export type CliKind = (typeof cliKinds)[number];

export interface Scratch {
  /** An empty folder for the CLI's home and configuration. */
  home: string;
  /** The folder that it will run in, which it is told to trust. */
  workspace: string;
  modelUrl: string;
}

export interface AgentEntry {
  id: string;
  command: string;
  args: string[];
  env: Record<string, string>;
  configDir: string;
}

const installed = resolve("test/agents/clis");
const madeUpKey = "sk-ant-made-up-for-flickmux-tests-0123456789";

function write(file: string, content: string | object): void {
  writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
}

type Setup = (configDir: string, scratch: Scratch) => Pick<AgentEntry, "args" | "env">;

/** Each skips the CLI's first-run dialogs and its calls home, and points it at the model. */
const setups: Record<CliKind, Setup> = {
  claude(configDir, { workspace, modelUrl }) {
    write(join(configDir, ".claude.json"), {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [madeUpKey.slice(-20)], rejected: [] },
      projects: { [workspace]: { hasTrustDialogAccepted: true } },
    });
    return {
      args: ["--permission-mode", "manual"],
      env: {
        ANTHROPIC_API_KEY: madeUpKey,
        ANTHROPIC_BASE_URL: modelUrl,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_AUTOUPDATER: "1",
        DISABLE_TELEMETRY: "1",
      },
    };
  },

  codex(configDir, { workspace, modelUrl }) {
    const config = [
      'model = "scripted"',
      'model_provider = "scripted"',
      'approval_policy = "on-request"',
      'sandbox_mode = "read-only"',
      "check_for_update_on_startup = false",
      "analytics.enabled = false",
      "feedback.enabled = false",
      "features.plugins = false",
      "features.apps = false",
      "[model_providers.scripted]",
      'name = "Scripted"',
      `base_url = "${modelUrl}/v1"`,
      'wire_api = "responses"',
      'env_key = "SCRIPTED_KEY"',
      `[projects.${JSON.stringify(workspace)}]`,
      'trust_level = "trusted"',
    ];
    write(join(configDir, "config.toml"), `${config.join("\n")}\n`);
    return { args: [], env: { SCRIPTED_KEY: madeUpKey } };
  },

  pi(configDir, { modelUrl }) {
    const scripted = {
      baseUrl: modelUrl,
      api: "anthropic-messages",
      apiKey: madeUpKey,
      models: [{ id: "scripted" }],
    };
    write(join(configDir, "models.json"), { providers: { scripted } });
    write(join(configDir, "settings.json"), {
      defaultProvider: "scripted",
      defaultModel: "scripted",
    });
    return { args: [], env: { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" } };
  },
};

/** Writes a scratch configuration for the project's own copy of a CLI; returns its agents.json entry. */
export function prepareCli(kind: CliKind, scratch: Scratch): AgentEntry {
  const command = join(installed, "node_modules/.bin", kind);
  if (!existsSync(command)) throw new Error(`${command} is missing. Run: npm run test:agents`);
  const configDir = join(scratch.home, `${kind}-config`);
  mkdirSync(configDir, { recursive: true });
  const { args, env } = setups[kind](configDir, scratch);
  const PATH = `${join(installed, "node22/bin")}:${dirname(process.execPath)}:/usr/bin:/bin`;
  return { id: kind, command, args, configDir, env: { HOME: scratch.home, PATH, ...env } };
}

/** How a model has each CLI run `command`. Claude Code and Codex ask first if it changes a file. */
export const shellCall: Record<CliKind, (command: string) => ToolCall> = {
  claude: (command) => ({ tool: "Bash", input: { command } }),
  codex: (cmd) => ({
    tool: "exec_command",
    input: { cmd, sandbox_permissions: "require_escalated", justification: "It writes a file." },
  }),
  pi: (command) => ({ tool: "bash", input: { command } }),
};
