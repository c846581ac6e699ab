import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import which from "which";
import { parseJsonc } from "../../../config/jsonc.js";
import type { RunSpec } from "../../../host/protocol.js";
import { hookCommand } from "../../../platform/hook-program.js";
import { mcpOffer } from "../../../platform/mcp-offer.js";
import { commandLine, withUsualNames } from "../../../platform/programs.js";
import type { Adapter } from "../../kinds/adapter.js";
import type { DriverContext, Origin } from "../driver.js";

export type Launcher = Pick<Adapter, "launch">;

/** What the host is to start for an agent. Throws if its command is missing. */
export function runSpecOf(
  { definition, instance: { cwd }, host, screen, traits }: DriverContext,
  { env: inherited, resumeId, forkId }: Extract<Origin, { env: unknown }>,
  launcher?: Launcher,
): RunSpec {
  const { command, args, configDir } = definition;
  // Codex refuses to start in a folder that does not exist.
  if (configDir) mkdirSync(configDir, { recursive: true, mode: 0o700 });
  const privateFile = join(host.folder, `${randomUUID()}.json`);
  const context = {
    hookCommand,
    mcp: mcpOffer,
    resumeId,
    forkId,
    args,
    folder: cwd,
    env: { ...inherited, ...definition.env },
    privateFile,
    parseJsonc,
  };
  const launch = launcher?.launch(context) ?? { args };
  const env = withUsualNames({
    ...inherited,
    COLORTERM: "truecolor",
    ...definition.env,
    ...launch.env,
  });

  const located = basename(command) === command ? command : resolve(cwd, command);
  const program = which.sync(located, { path: env.PATH, nothrow: true });
  if (!program) throw new Error(`command not found: ${command}`);
  const line = commandLine(program, launch.args, { cwd, env });
  const { cols, rows } = screen.terminal;
  return {
    argv: [line.command, ...line.args],
    verbatim: line.options.windowsVerbatimArguments,
    cwd,
    env,
    size: { cols, rows },
    files: launch.files ?? {},
    traits,
  };
}
