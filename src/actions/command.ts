// What `run` and `launch` share.
import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { expandHome } from "../config/home.js";
import { findProgram, whyNotFound } from "../platform/find-program.js";
import { commandLine, type Place } from "../platform/programs.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import type { ActionContext } from "./action.js";

export interface Command extends Place {
  program: string;
  args: string[];
}

/** A window's title is chosen by whatever page it shows, so it arrives only as a variable. */
export function commandFor(
  { window, workspace, subject }: ActionContext,
  { command, cwd = "." }: { command: string[]; cwd?: string },
  env: NodeJS.ProcessEnv,
): Command {
  const [program = "", ...args] = command.map(expandHome);
  const asData = (text = ""): string => text.replaceAll("\0", "");
  return {
    program,
    args,
    cwd: resolve(workspace.folder, expandHome(cwd)),
    env: {
      ...env,
      FLICKMUX_WORKSPACE: workspace.folder,
      FLICKMUX_ACTIVE_AGENT: subject.id,
      FLICKMUX_WINDOW_CLASS: asData(window?.class),
      FLICKMUX_WINDOW_TITLE: asData(window?.title),
    },
  };
}

/** The program's file. Refuses a command that has none, or no folder. */
export async function locate(command: Command): Promise<string> {
  if (!existsSync(command.cwd)) throw cannotRun(command, "That folder does not exist.");
  const file = await findProgram(command.program, command);
  if (!file) throw cannotRun(command, whyNotFound([command.program, ...command.args]));
  return file;
}

/** Starts the command, by way of the programs in `before`. */
export async function start(
  command: Command,
  options: SpawnOptions,
  before: string[] = [],
): Promise<ChildProcess> {
  const { cwd, env } = command;
  const [program = "", ...args] = [...before, command.program, ...command.args];
  try {
    const line = commandLine(program, args, { cwd, env });
    const child = spawn(line.command, line.args, { ...line.options, ...options });
    await once(child, "spawn");
    return child;
  } catch (error) {
    await locate(command);
    throw cannotRun(command, toFailure(error).message);
  }
}

function cannotRun({ program, cwd }: Command, why: string): FlickmuxError {
  return new FlickmuxError("refused", `Cannot run ${program} in ${cwd}. ${why}`);
}
