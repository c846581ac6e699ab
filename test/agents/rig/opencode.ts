import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Scratch } from "./clis.js";

// Its install script would only link this, and run it in the user's own home.
const build = `${process.platform}-${process.arch === "x64" ? "x64-baseline" : process.arch}`;
const command = resolve(`test/agents/clis/node_modules/opencode-${build}/bin/opencode`);

/** The agents.json entry of the project's own opencode, as an ACP agent that asks before it acts. */
export function opencodeEntry({ home, modelUrl }: Omit<Scratch, "workspace">) {
  if (!existsSync(command)) throw new Error(`${command} is missing. Run: npm run test:chat`);
  const options = { baseURL: `${modelUrl}/v1`, apiKey: "made-up" };
  const config = {
    model: "scripted/scripted",
    enabled_providers: ["scripted"],
    provider: { scripted: { npm: "@ai-sdk/anthropic", options, models: { scripted: {} } } },
    permission: { edit: "ask", bash: "ask" },
    snapshot: false,
  };
  const env = {
    HOME: home,
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    npm_config_offline: "true",
  };
  return { id: "opencode", kind: "acp", command, args: ["acp"], env };
}
