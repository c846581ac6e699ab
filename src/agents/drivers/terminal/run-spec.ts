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
  { definition, instance, host, wrappers, screen, traits }: DriverContext,
  { env: inherited, resumeId, forkId }: Extract<Origin, { env: unknown }>,
  launcher?: Launcher,
): RunSpec | Promise<RunSpec> {
  const { cwd } = instance;
  const { args, configDir } = definition;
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
  const command = launch.command ?? definition.command;
  const env = withUsualNames({
    ...inherited,
    COLORTERM: "truecolor",
    ...definition.env,
    ...launch.env,
  });

  const located = basename(command) === command ? command : resolve(cwd, command);
  const applying = wrappers.filter((wrapper) => wrapper.appliesTo(definition));
  const program = applying.some((wrapper) => wrapper.findsProgram?.(definition))
    ? located
    : which.sync(located, { path: env.PATH, nothrow: true });
  if (!program) throw new Error(`command not found: ${command}`);
  const { cols, rows } = screen.terminal;
  const spec: RunSpec = {
    argv: [program, ...launch.args],
    cwd,
    env,
    size: { cols, rows },
    files: launch.files ?? {},
    traits,
  };
  if (applying.length === 0) return quoted(spec);
  return applying
    .reduce(
      async (inner, wrapper) => wrapper.wrap(await inner, definition, instance),
      Promise.resolve(spec),
    )
    .then(quoted);
}

function quoted(spec: RunSpec): RunSpec {
  const [program, ...words] = spec.argv;
  const { command, args, options } = commandLine(program, words, { cwd: spec.cwd, env: spec.env });
  return { ...spec, argv: [command, ...args], verbatim: options.windowsVerbatimArguments };
}
