import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { delimiter, dirname } from "node:path";
import { toFailure } from "../protocol/errors.js";
import { besideAddon, rebuildCommand } from "./installation.js";
import { hookProgramName, type Paths } from "./paths.js";

/**
 * The command that agents run as a hook. It names no path, so an upgrade or a move neither breaks it
 * nor has an agent ask to trust it anew. Outside flickmux it only takes its input. An agent may run
 * it with any shell or none, and PowerShell would only print a quoted program's name.
 */
export const hookCommand: string =
  process.platform === "win32"
    ? hookProgramName
    : `/bin/sh -c '"$FLICKMUX_HOOK_PROGRAM" 2>/dev/null || command -p cat >/dev/null'`;

/** This installation's program, which lies beside its addon. Throws if there is no addon. */
export function installedHookProgram(): string {
  return besideAddon(hookProgramName);
}

/** `env` with what `hookCommand` needs to find the program. */
export function withHookProgram(env: NodeJS.ProcessEnv, paths: Paths): NodeJS.ProcessEnv {
  try {
    const program = usableProgram(paths);
    return process.platform === "win32"
      ? { ...env, PATH: [env.PATH, dirname(program)].join(delimiter) }
      : { ...env, FLICKMUX_HOOK_PROGRAM: program };
  } catch (error) {
    const cause = toFailure(error).message.trim();
    console.error(`Agents' hooks will not work (${cause}). Run: ${rebuildCommand()}`);
    return env;
  }
}

/** Puts back the copy that running agents use, if it was deleted. */
export function mendHookProgram({ hookProgram }: Paths): void {
  if (!existsSync(hookProgram)) renewCopy(hookProgram);
}

/** Agents outlive the installation that started them, so they get a copy where one can be run. */
function usableProgram({ hookProgram: copy }: Paths): string {
  renewCopy(copy);
  try {
    accessSync(copy, constants.X_OK);
    return copy;
  } catch {
    // The state folder may be mounted noexec.
    const installed = installedHookProgram();
    accessSync(installed, constants.X_OK);
    return installed;
  }
}

function renewCopy(copy: string): void {
  try {
    const program = readFileSync(installedHookProgram());
    if (existsSync(copy) && program.equals(readFileSync(copy))) return;
    mkdirSync(dirname(copy), { recursive: true, mode: 0o700 });
    // The mode is not copied, as some package managers drop it.
    writeFileSync(`${copy}.new`, program, { mode: 0o700 });
    renameSync(`${copy}.new`, copy);
  } catch {
    // An older copy serves as well. Windows does not let one be replaced while it runs.
  }
}
