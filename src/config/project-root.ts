import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { isStandIn } from "../platform/stand-in.js";
import { splitWorkspace } from "../protocol/addresses.js";
import { FlickmuxError } from "../protocol/errors.js";
import { expandHome } from "./home.js";

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** A folder inside a git repository means that repository's root. */
export function rootOf(given: string): string {
  const machine = splitWorkspace(given)?.machine;
  // With any machine joined, such a request would have gone to the gateway.
  if (machine)
    throw new FlickmuxError(
      "unknown_workspace",
      `There is no machine "${machine}". To join one: flickmux remote add ${machine} DESTINATION`,
    );
  const folder = expandHome(given);
  if (!isAbsolute(folder) || !isFolder(folder)) {
    throw new FlickmuxError(
      "unknown_workspace",
      `The workspace "${given}" is not the absolute path of a folder.`,
    );
  }
  const real = realpathSync(folder);
  for (let at = real; ; at = dirname(at)) {
    if (existsSync(join(at, ".git")) && !isStandIn(join(at, ".git"))) return at;
    if (at === dirname(at)) return real;
  }
}
