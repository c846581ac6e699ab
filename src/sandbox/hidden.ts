import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { resolvePaths } from "../platform/paths.js";
import { displayVariables } from "../protocol/display-variables.js";
import { refuse } from "../protocol/errors.js";
import type { Program } from "./confinement.js";
import type { Layout } from "./layout.js";
import { contains, trailOf } from "./trail.js";

/** A socket can be connected to through a read-only mount, so these must not be seen at all. */
const socketFolders = ["/tmp", "/var/tmp", "/run"];
/** Other homes and drives. WSL has its display in one of them. */
const otherFolders = ["/home", "/root", "/mnt", "/media"];
/** Where programs in a home folder expect to be able to write. */
const caches = [".cache", ".config", ".local", ".npm"];

const leadingOut = new Set<string>([...displayVariables, "TMUX", "TMUX_PANE", "GPG_AGENT_INFO"]);

const realPathsOf = (paths: (string | undefined)[]): string[] =>
  paths.flatMap((path) => (path && isAbsolute(path) ? trailOf(path).real : []));

const homesOf = ({ HOME = "" }: NodeJS.ProcessEnv): string[] =>
  [homedir(), HOME].filter(isAbsolute);

/** Those of this instance, of the program's, and of the user's usual one. */
function ownFoldersOf(env: NodeJS.ProcessEnv): string[] {
  const file = env.FLICKMUX_CONNECTION ?? process.env.FLICKMUX_CONNECTION;
  const instances = [resolvePaths(), resolvePaths(""), resolvePaths(file ? dirname(file) : "")];
  return realPathsOf(instances.flatMap(({ configDir, stateDir }) => [configDir, stateDir]));
}

export function hideSurroundings(layout: Layout, { cwd, env }: Program): void {
  const { XDG_RUNTIME_DIR, SSH_AUTH_SOCK, XAUTHORITY, TMPDIR } = env;
  const named = realPathsOf([XDG_RUNTIME_DIR, SSH_AUTH_SOCK, XAUTHORITY]);
  // Or a write beside a workspace in /tmp would seem to work.
  const aroundWorkspace = /^\/tmp\/[^/]+(?=\/)/.exec(cwd) ?? [];
  for (const folder of [...otherFolders, "/run", ...aroundWorkspace]) layout.hide(folder);
  const scratch = (folder: string): void => {
    if (!contains(cwd, trailOf(folder).real)) layout.scratch(folder);
  };
  for (const folder of ["/tmp", "/var/tmp", ...realPathsOf([TMPDIR])]) scratch(folder);
  for (const home of homesOf(env)) layout.hide(home);
  for (const home of realPathsOf([env.HOME])) for (const name of caches) scratch(join(home, name));
  for (const path of [...named, ...ownFoldersOf(env)]) layout.hide(path);
}

/** Throws if having this path would undo the sandbox. `what` begins the message. */
export function vet(what: string, path: string, isWritable: boolean, env: NodeJS.ProcessEnv): void {
  const { real } = trailOf(path);
  const holdsOneOf = (folders: string[]): boolean => folders.some((one) => contains(real, one));
  const cause =
    (isWritable && holdsOneOf(realPathsOf(homesOf(env))) && "holds your whole home folder") ||
    (holdsOneOf(realPathsOf(socketFolders)) && "holds other programs' sockets") ||
    (/^\/tmp\/flickmux-\d+-/.test(real) && "holds flickmux's sockets") ||
    (ownFoldersOf(env).includes(real) && "is flickmux's own folder");
  if (cause) refuse(`${what}, ${path}, ${cause}. Give it a folder of its own`);
}

/** `env` without what names the display, the session bus or the keeper of keys. */
export function withoutWaysOut(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !leadingOut.has(name)));
}
