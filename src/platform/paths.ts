import { isAbsolute, join, relative, resolve, sep } from "node:path";
import envPaths from "env-paths";
import { splitWorkspace } from "../protocol/addresses.js";

export const hookProgramName: string =
  process.platform === "win32" ? "flickmux_hook.exe" : "flickmux_hook";

export interface Paths {
  configDir: string;
  stateDir: string;
  gesturesFile: string;
  agentsFile: string;
  toolsDir: string;
  connectionFile: string;
  delegationFile: string;
  lockFile: string;
  processFile: string;
  hostFile: string;
  nodeLink: string;
  hookProgram: string;
  editLockFile: string;
  promptedFile: string;
  logFile: string;
  databaseFile: string;
  worktreesDir: string;
  snapshotsDir: string;
}

/** Where one instance keeps its files: all in `home`, or in the OS's usual folders. */
export function resolvePaths(home: string | undefined = process.env.FLICKMUX_HOME): Paths {
  const usual = envPaths("flickmux", { suffix: "" });
  // On Linux env-paths calls the XDG state folder "log"; elsewhere that one is for logs alone.
  const usualStateDir = process.platform === "linux" ? usual.log : usual.data;
  const configDir = home ? resolve(home) : usual.config;
  const stateDir = home ? resolve(home) : usualStateDir;
  return {
    configDir,
    stateDir,
    gesturesFile: join(configDir, "gestures.json"),
    agentsFile: join(configDir, "agents.json"),
    toolsDir: join(configDir, "tools"),
    connectionFile: join(stateDir, "connection.json"),
    delegationFile: join(stateDir, "service.delegation"),
    lockFile: join(stateDir, "service.lock"),
    processFile: join(stateDir, "service.process"),
    hostFile: join(stateDir, "service.host"),
    nodeLink: join(stateDir, "service-node"),
    hookProgram: join(stateDir, "service-bin", hookProgramName),
    editLockFile: join(stateDir, "edit.lock"),
    promptedFile: join(stateDir, "service.prompted"),
    databaseFile: join(stateDir, "history.db"),
    worktreesDir: join(stateDir, "worktrees"),
    snapshotsDir: join(stateDir, "snapshots"),
    logFile: join(stateDir, "service.log"),
  };
}

/**
 * A folder as the user typed it, for a request's `workspace`. The service expands `~` and reads
 * `MACHINE:FOLDER`. Only a relative path is on the machine of `from`.
 */
export function typedFolder(given: string, from: string = process.cwd()): string {
  if (/^~([/\\]|$)/.test(given) || splitWorkspace(given)) return given;
  return splitWorkspace(from) && !isAbsolute(given) ? `${from}/${given}` : resolve(from, given);
}

/** Null if `path` is not under `root`. No link is followed. */
export function namesFrom(root: string, path: string): string[] | null {
  const way = relative(root, path);
  const names = way.split(sep).filter(Boolean);
  return names[0] === ".." || isAbsolute(way) ? null : names;
}
