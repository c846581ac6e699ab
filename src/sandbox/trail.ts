import { readlinkSync } from "node:fs";
import { dirname, isAbsolute, join, sep } from "node:path";
import { refuse } from "../protocol/errors.js";
import type { Link } from "./confinement.js";

/** Where a path leads, and by which links. There need be nothing there. */
export interface Trail {
  real: string;
  links: Link[];
}

/** As many as Linux follows. */
const mostLinks = 40;

export function trailOf(path: string): Trail {
  const links: Link[] = [];
  const names = path.split(sep);
  let real: string = sep;
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    real = join(real, name);
    const target = targetOf(real);
    if (target === null) continue;
    if (links.push({ path: real, target }) > mostLinks) refuse(`${path} is a loop of links`);
    names.unshift(...target.split(sep));
    real = isAbsolute(target) ? sep : dirname(real);
  }
  return { real, links };
}

/** Null for all but a link. */
export function targetOf(path: string): string | null {
  try {
    return readlinkSync(path);
  } catch {
    return null;
  }
}

/** Also if they are the same. */
export function contains(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
