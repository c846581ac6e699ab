import { Git, nameFiles } from "../git/git.js";
import type { Place } from "../platform/programs.js";
import { exactText } from "../platform/text.js";
import { refuse } from "../protocol/errors.js";

export const noChanges = "(no changes)";

/** Of new files, no more are read once the diff is far past any budget. */
const enoughBytes = 32 * 1024;
const mostNewFiles = 50;
const bounds = { maxBytes: 1 << 20, timeoutMs: 10_000 };
/** `diff` refreshes the index even when told to take no optional locks. */
const settings = ["-c", "core.quotePath=false", "-c", "diff.autoRefreshIndex=false"];
/** An agent may have made a repository inside, with settings that name programs. */
const staysOut = ["--ignore-submodules=dirty", "--submodule=short"];

/** The lines of a repository's diff from its last commit, new files included. It only reads. */
export async function uncommitted({ cwd, env }: Place): Promise<string[]> {
  const git = new Git(cwd, env);
  /** Null if it fails. */
  const read = async (...args: string[]): Promise<Buffer | null> => {
    const { code, stdout } = await git.bytes([...settings, ...args], bounds);
    // With `--no-index`, that status says that there is a difference.
    const differs = args.includes("--no-index") && code === 1;
    return code === 0 || code === "cut" || differs ? stdout : null;
  };
  const diff = (...what: string[]): Promise<Buffer | null> =>
    read("diff", "--no-color", "--no-ext-diff", "--no-textconv", ...staysOut, ...what);
  const fail = (): never => refuse(`There is no diff: git cannot read ${cwd} as a repository.`);

  // Before the first commit there is no HEAD, and what is staged is all the change.
  let patch = (await diff("HEAD", "--")) ?? (await diff("--cached", "--")) ?? fail();
  const listed = (await read("ls-files", "-z", "--others", "--exclude-standard")) ?? fail();
  const fresh = listed.toString().split("\0").slice(0, -1);
  for (const file of fresh.slice(0, mostNewFiles)) {
    if (patch.length > enoughBytes) break;
    // One that cannot be read, or is a repository, is still named.
    const added = await diff("--no-index", "--", "/dev/null", file);
    if (added) patch = Buffer.concat([patch, added]);
  }

  // One old file should not withhold the whole diff. Output that was cut may end inside a character.
  const isExact = exactText(patch.subarray(0, patch.lastIndexOf("\n") + 1)) !== null;
  const lines = [
    ...(isExact ? [] : ["[a changed file is not UTF-8: \uFFFD stands for such bytes]"]),
    ...(fresh.length > 0 ? [`[new files: ${nameFiles(fresh)}]`] : []),
    ...(patch.length > 0 ? patch.toString().trimEnd().split("\n") : []),
  ];
  return lines.length > 0 ? lines : [noChanges];
}
