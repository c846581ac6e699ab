import { lstat, realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { namesFrom } from "../platform/paths.js";
import { hasCode, refuse } from "../protocol/errors.js";

/** A path that is known to be inside its root. There need be nothing at it. */
export interface Located {
  /** With no link in it. */
  real: string;
  /** The names that lead there from the root. */
  names: string[];
}

export function isMissing(error: unknown): boolean {
  return hasCode(error, "ENOENT") || hasCode(error, "ENOTDIR");
}

/** Follows every link, and refuses a path that ends up outside `root`. */
export async function locate(root: string, path: string): Promise<Located> {
  async function follow(named: string): Promise<string> {
    try {
      return await realpath(named);
    } catch (error) {
      if (!isMissing(error) || dirname(named) === named) throw error;
      if (await lstat(named).catch(() => null)) refuse(`${path} is a link that leads nowhere.`);
      return join(await follow(dirname(named)), basename(named));
    }
  }
  const top = await realpath(root).catch((error: unknown) =>
    isMissing(error) ? refuse(`The folder ${root} has gone.`) : Promise.reject(error),
  );
  const real = await follow(resolve(top, path));
  const names = namesFrom(top, real) ?? refuse(`${path} is outside the workspace, ${root}.`);
  return { real, names };
}

/** Some file systems take any case, and Windows drops trailing dots and spaces. */
export function isGits(name: string): boolean {
  return /^\.git[. ]*$/i.test(name);
}

/** Like `locate`, and it keeps out of `.git`, where a changed file can run as a program. */
export async function locateInProject(root: string, path: string): Promise<Located> {
  const located = await locate(root, path);
  if (located.names.some(isGits)) refuse(`${path} is git's own, so it is not opened here.`);
  return located;
}

/** Turns what the system refuses into `failure`, followed by the cause. */
export async function explained<T>(failure: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const [, cause] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
    if (cause) refuse(`${failure}: ${cause}.`);
    throw error;
  }
}
