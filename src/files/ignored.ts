import { join } from "node:path";
import ignore from "ignore";
import { readPlainFile } from "../config/jsonc.js";
import { refuse } from "../protocol/errors.js";

/** So many names are held against the rules of .gitignore in a slice. */
export const sliceNames = 100;

/** Applies the `.gitignore` of every folder on a path, the innermost last. It needs no repository. */
export function ignorer(folder: string): (path: string[], isFolder: boolean) => boolean {
  const rules = new Map<string, ignore.Ignore>();
  const rulesIn = (parents: string[]): ignore.Ignore => {
    const file = join(folder, ...parents, ".gitignore");
    const known =
      rules.get(file) ?? ignore({ allowRelativePaths: true }).add(readPlainFile(file) ?? "");
    rules.set(file, known);
    return known;
  };
  return (path, isFolder) =>
    path.includes(".git") ||
    path.reduce((ignored, _, depth) => {
      const verdict = rulesIn(path.slice(0, depth)).test(
        path.slice(depth).join("/") + (isFolder ? "/" : ""),
      );
      return verdict.ignored || (ignored && !verdict.unignored);
    }, false);
}

export function refuseIgnored(path: string): never {
  return refuse(`${path} is ignored by git, so it is not attached.`);
}
