import { readdirSync, statSync } from "node:fs";

const sticky = 0o1000;

/**
 * Whether it is an empty folder that a sandbox has put there, so that its program cannot make a
 * file of that name. Such a folder has the sticky bit.
 */
export function isStandIn(path: string): boolean {
  const stat = statSync(path, { throwIfNoEntry: false });
  return (
    stat?.isDirectory() === true && (stat.mode & sticky) !== 0 && readdirSync(path).length === 0
  );
}
