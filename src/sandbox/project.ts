import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { profiles } from "../agents/kinds/profiles.js";
import { readPlainFile } from "../config/jsonc.js";
import { projectFileName } from "../config/project.js";
import type { Layout } from "./layout.js";
import { contains, targetOf, trailOf } from "./trail.js";

/** By name: the text of a file that means the same as none, or null for an empty folder. */
const inGitFolder = {
  hooks: null,
  config: "",
  "config.worktree": "",
  // It would send git to another folder for all of these.
  commondir: ".\n",
  modules: null,
  worktrees: null,
};

/** Git lists no empty folder, so one stands in for the file too. */
export const guardedInProject: string[] = [
  ...[projectFileName, ".flickmux"],
  ...Object.values(profiles).flatMap(({ projectSettings = [] }) => projectSettings),
];

/** Opens a project to the program, but for what would run outside the sandbox later. */
export function openProject(layout: Layout, folder: string): void {
  layout.grant(folder, "writable");
  const dotGit = join(folder, ".git");
  const isRepository = targetOf(dotGit) === null && existsSync(join(dotGit, "HEAD"));
  if (isRepository) guardGitFolder(layout, dotGit);
  else openWorktree(layout, dotGit);

  for (const name of guardedInProject) layout.guard(join(folder, name));
  // A folder of this name would be an error to the programs that read it.
  if (existsSync(join(folder, ".mcp.json"))) layout.guard(join(folder, ".mcp.json"));
}

function guardGitFolder(layout: Layout, folder: string): void {
  for (const [name, standIn] of Object.entries(inGitFolder))
    layout.guard(join(folder, name), standIn);
}

/** A worktree commits into its repository, which must know of it: anyone can write a `.git` file. */
function openWorktree(layout: Layout, dotGit: string): void {
  layout.guard(dotGit);
  const own = pathIn(dotGit);
  if (!own || pathIn(join(own, "gitdir")) !== dotGit) return;
  const shared = dirname(dirname(own));
  if (pathIn(join(own, "commondir")) !== shared || contains(dirname(dotGit), own)) return;
  layout.grant(shared, "writable");
  layout.grant(own, "writable");
  guardGitFolder(layout, shared);
  for (const name of ["HEAD", "index"])
    if (existsSync(join(shared, name))) layout.guard(join(shared, name));
  for (const name of ["gitdir", "commondir", "config.worktree"]) layout.guard(join(own, name), "");
  layout.guard(join(own, "modules"));
}

/** The real path that one of git's one-line files names. */
function pathIn(file: string): string | null {
  const named = readPlainFile(file)?.replace(/^gitdir: /, "");
  return named ? trailOf(resolve(dirname(file), named.trim())).real : null;
}
