import { existsSync } from "node:fs";
import { lstat, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { counted } from "../../protocol/words.js";
import type { Worktree } from "./add.js";
import { type Git, nameFiles } from "./git.js";

/** Larger copies are not compared, and count as changed once they have been written to. */
const comparedBytes = 1 << 20;

/** What removing a worktree would lose, in words. `copy` names what it was given at `readyAt`. */
export async function unsavedWork(
  main: Git,
  { folder, branch, readyAt }: Worktree & { readyAt: number },
  copy: string[],
): Promise<string[]> {
  const tree = existsSync(folder) ? main.in(folder) : null;
  const files = (await tree?.uncommitted()) ?? [];
  for (const file of tree && copy.length > 0 ? await tree.ignored(copy) : [])
    if (await isEdited(join(folder, file), join(main.folder, file), readyAt)) files.push(file);

  // The agent may have left its branch, and what it committed there is on none.
  const tips = [await main.commitOf(`refs/heads/${branch}`), await tree?.commitOf("HEAD")];
  const own = tips.filter((tip) => tip !== undefined);
  const elsewhere = ["--not", "HEAD", "--exclude=flickmux/*", "--branches"];
  const commits = own[0]
    ? Number(await main.run(["rev-list", "--count", ...own, ...elsewhere]))
    : 0;
  return [
    ...(files.length > 0 ? [`uncommitted changes (${nameFiles(files)})`] : []),
    ...(commits > 0 ? [counted(commits, "unmerged commit")] : []),
  ];
}

async function isEdited(file: string, original: string, readyAt: number): Promise<boolean> {
  const stats = await lstat(file);
  if (stats.mtimeMs <= readyAt) return false;
  if (!stats.isFile() || stats.size > comparedBytes) return true;
  const theirs = await readFile(original).catch(() => null);
  return !theirs?.equals(await readFile(file));
}

/** Removes a worktree and its branch, and says what else went with them. */
export async function removeWorktree(
  main: Git,
  { folder, branch }: Worktree,
  { force, home }: { force: boolean; home: string },
): Promise<string> {
  const tip = await main.commitOf(`refs/heads/${branch}`);
  const ignored = await main
    .in(folder)
    .ignored([])
    .catch(() => []);
  const removal = ["worktree", "remove", ...(force ? ["--force", "--force"] : []), folder];
  await main.run(removal).catch(async (error: unknown) => {
    if (!existsSync(folder)) return;
    // Its repository may be gone. A path from a restored backup need not be one of ours.
    if (!force || dirname(dirname(folder)) !== home) throw error;
    await rm(folder, { recursive: true, force: true });
  });
  // It stays if the user has checked it out somewhere else.
  const isDeleted = tip && (await main.attempt(["branch", "-D", branch])).code === 0;
  const branchToo = isDeleted ? ` and the branch ${branch} (was ${tip.slice(0, 10)})` : "";
  const withIt = ignored.length > 0 ? `, with its ignored files: ${nameFiles(ignored)}` : "";
  return `its worktree${branchToo}${withIt}`;
}
