import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, realpath } from "node:fs/promises";
import { basename, join } from "node:path";
import { projectFileName } from "../../config/project.js";
import { type Git, nameFiles } from "../../git/git.js";
import { isStandIn } from "../../platform/stand-in.js";
import { refuse } from "../../protocol/errors.js";
import { limits } from "../../protocol/limits.js";

export interface Worktree {
  folder: string;
  branch: string;
}

/** Makes a worktree under `home`, on a new branch from `base`. Nothing that exists is reused. */
export async function addWorktree(
  main: Git,
  home: string,
  id: string,
  base: Git,
): Promise<Worktree> {
  const dotGit = join(main.folder, ".git");
  if (!existsSync(dotGit) || isStandIn(dotGit))
    refuse(`A worktree needs a git repository, and ${main.folder} is none.`);
  // This one says why, where git distrusts the folder.
  await base.run(["rev-parse", "--git-dir"]);
  const start =
    (await base.commitOf("HEAD")) ??
    refuse(`A worktree needs a commit to start from, and ${base.folder} has none yet.`);

  const digest = createHash("sha256").update(main.folder).digest("hex").slice(0, 8);
  const parent = join(home, `${basename(main.folder)}-${digest}`);
  await mkdir(parent, { recursive: true, mode: 0o700 });
  // A branch's name cannot be the folder of another's.
  const prefix = (await main.commitOf("refs/heads/flickmux")) ? "flickmux-" : "flickmux/";
  for (let attempt = 1; ; attempt++) {
    const name = attempt === 1 ? id : `${id}.${attempt}`;
    const [folder, branch] = [join(await realpath(parent), name), `${prefix}${name}`];
    if (existsSync(folder) || (await main.run(["for-each-ref", `refs/heads/${branch}`]))) continue;
    await main.run(["worktree", "add", "--quiet", "-b", branch, folder, start]).catch(
      // A checkout hook can fail after both have been made.
      (error: unknown) => discard(main, { folder, branch }).then(() => Promise.reject(error)),
    );
    return { folder, branch };
  }
}

/** Takes back a worktree that no agent has worked in. */
export async function discard(main: Git, { folder, branch }: Worktree): Promise<void> {
  await main.attempt(["worktree", "remove", "--force", folder]);
  await main.attempt(["branch", "-D", branch]);
}

/** Git lists the files, so a pattern cannot reach outside the project or through a link. */
export async function copyIgnored(main: Git, folder: string, patterns: string[]): Promise<void> {
  const files = patterns.length > 0 ? await main.ignored(patterns) : [];
  if (files.length === 0) return;
  if (files.length > limits.copiedFiles) {
    refuse(
      `"copy" in ${projectFileName} names ${files.length} files, and the limit is ${limits.copiedFiles}. Let "setUp" make such a folder.`,
    );
  }
  const options = { recursive: true, verbatimSymlinks: true, force: false };
  for (const file of files) await cp(join(main.folder, file), join(folder, file), options);
  const copied = new Set(files);
  const exposed = (await main.in(folder).uncommitted()).filter((file) => copied.has(file));
  if (exposed.length > 0) {
    refuse(
      `The worktree would not ignore ${nameFiles(exposed)}, so its agent could commit that. Commit your .gitignore first.`,
    );
  }
}
