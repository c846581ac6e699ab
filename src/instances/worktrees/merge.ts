import { existsSync } from "node:fs";
import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { FlickmuxError, refuse } from "../../protocol/errors.js";
import type { ResponseOf } from "../../protocol/methods.js";
import type { Worktree } from "./add.js";
import { type Git, nameFiles } from "./git.js";

/** While one of these exists, the user is in the middle of something that a merge would upset. */
const unfinished = [
  "MERGE_HEAD",
  "CHERRY_PICK_HEAD",
  "REVERT_HEAD",
  "rebase-merge",
  "rebase-apply",
];

/**
 * Merges a worktree's commits into the branch that the main checkout is on, after committing its
 * changes if there is a `message`. It is all tried first without touching a file or a branch.
 */
export async function mergeWorktree(
  main: Git,
  worktree: Worktree,
  message: string | null | undefined,
): Promise<ResponseOf<"agent.merge">> {
  const tree = existsSync(worktree.folder) ? main.in(worktree.folder) : null;
  for (const git of tree ? [main, tree] : [main]) await requireSettled(git);
  const into = (await branchOf(main)) || refuse(`${main.folder} is on no branch to merge into.`);
  // The agent may have moved to a branch of its own.
  const branch = tree ? await branchOf(tree) : worktree.branch;
  const tipNow = async (): Promise<string> =>
    (await (tree ? tree.commitOf("HEAD") : main.commitOf(`refs/heads/${branch}`))) ??
    refuse(`The branch ${worktree.branch} no longer exists.`);

  const files = (await tree?.uncommitted()) ?? [];
  if (files.length > 0 && !message) {
    throw new FlickmuxError(
      "unsaved_work",
      `Nothing was merged, since it has uncommitted changes: ${nameFiles(files)}. Have it commit them, or add --commit MESSAGE.`,
    );
  }
  const commits = tree && message && files.length > 0;
  await requireNoConflict(main, commits ? await draftCommit(tree) : await tipNow(), into);
  if (commits) {
    await tree.run(["add", "--all"]);
    await tree.run(["commit", "--quiet", `--message=${message}`]);
  }

  const tip = await tipNow();
  const count = Number(await main.run(["rev-list", "--count", `HEAD..${tip}`]));
  const title = `--message=Merge branch '${branch || worktree.branch}'`;
  const flags = ["--quiet", "--commit", "--no-squash", "--no-autostash", "--no-overwrite-ignore"];
  if (count > 0) {
    await main.run(["merge", ...flags, title, tip]).catch(async (error: unknown) => {
      // A hook that refuses the commit leaves the merge half done.
      await main.attempt(["merge", "--abort"]);
      throw error;
    });
  }
  return { branch: branch || tip.slice(0, 10), into, commits: count };
}

function branchOf(git: Git): Promise<string> {
  return git.run(["branch", "--show-current"]);
}

async function pathsInGitDir(git: Git, names: string[]): Promise<string[]> {
  const paths = await git.run(["rev-parse", ...names.flatMap((name) => ["--git-path", name])]);
  return paths.split("\n").map((path) => resolve(git.folder, path));
}

async function requireSettled(git: Git): Promise<void> {
  if ((await pathsInGitDir(git, unfinished)).some(existsSync))
    refuse(`Nothing was merged, since a merge or rebase is unfinished in ${git.folder}.`);
}

/** A commit of all its changes that is on no branch. Its own index stays as it is. */
async function draftCommit(tree: Git): Promise<string> {
  const scratch = await mkdtemp(join(tmpdir(), "flickmux-merge-"));
  try {
    const variables = { GIT_INDEX_FILE: join(scratch, "index") };
    const [index = ""] = await pathsInGitDir(tree, ["index"]);
    await copyFile(index, variables.GIT_INDEX_FILE);
    await tree.run(["add", "--all"], variables);
    const content = await tree.run(["write-tree"], variables);
    return await tree.run(["commit-tree", "--no-gpg-sign", "-p", "HEAD", "-m", "draft", content]);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function requireNoConflict(main: Git, tip: string, into: string): Promise<void> {
  const flags = ["--write-tree", "--name-only", "--no-messages", "-z"];
  const { code, stdout, stderr } = await main.attempt(["merge-tree", ...flags, "HEAD", tip]);
  if (code === 129) refuse("Trying a merge without changing anything needs git 2.38 or later.");
  const [result, ...conflicts] = stdout.split("\0").filter(Boolean);
  if (!result) refuse(`Nothing was merged: ${stderr.trim()}`);
  const conflict = (cause: string, files: string[]): FlickmuxError =>
    new FlickmuxError("conflict", `Nothing was changed. ${cause}: ${nameFiles(files)}`);
  if (code !== 0) throw conflict(`These files conflict with ${into}`, [...new Set(conflicts)]);

  const touched = await main.list(["diff-tree", "-r", "-z", "--name-only", "HEAD", result]);
  const open = new Set(await main.uncommitted());
  const inTheWay = touched.filter((file) => open.has(file));
  if (inTheWay.length > 0)
    throw conflict(`These files have uncommitted changes in ${main.folder}`, inTheWay);
}
