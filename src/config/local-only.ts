// Which workspaces keep their text on this machine.
import { readFileSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { namesFrom } from "../platform/paths.js";
import { isFolder, rootOf } from "./project-root.js";

/** Whether a workspace lies in a marked folder, is the repository around one, or is a worktree of either. */
export function isLocalOnly(workspace: string, marked: string[]): boolean {
  if (marked.length === 0) return false;
  const places = [workspace, repositoryOf(workspace)].map(real);
  return marked.some((folder) => {
    const around = isFolder(folder) ? real(rootOf(folder)) : null;
    return places.some((place) => place === around || namesFrom(real(folder), place) !== null);
  });
}

/** The native call also gives the letter case that the disk has. */
function real(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** In a linked worktree, `.git` is a file that names a folder in the repository's own. */
function repositoryOf(workspace: string): string {
  try {
    const [, main] =
      /^gitdir: (.+)[/\\]\.git[/\\]/.exec(readFileSync(join(workspace, ".git"), "utf8")) ?? [];
    return resolve(workspace, main ?? ".");
  } catch {
    return workspace;
  }
}

/** `URL` has already brought every way of writing an address to one form. */
export function isLoopback(url: string): boolean {
  return URL.canParse(url) && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}
