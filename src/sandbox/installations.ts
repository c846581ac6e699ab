import { closeSync, openSync, readSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { isFolder } from "../config/project-root.js";
import { packageFile } from "../platform/installation.js";
import type { Layout } from "./layout.js";
import { trailOf } from "./trail.js";

/** What the programs in a `bin` need beside it. The rest of such a folder may hold logins. */
const besideBin = ["lib", "lib64", "libexec", "include", "pyvenv.cfg"];

/** Lets these programs, those on the PATH, Node and flickmux start from a hidden folder too. */
export function revealInstallations(layout: Layout, programs: string[], path = ""): void {
  const reveal = (one: string): void => layout.reveal(one, { isInstallation: true });

  function revealWithItsParts(one: string): void {
    const { real, links } = trailOf(one);
    if (links.some((link) => layout.mountAt(link.path)?.access === "writable")) return;
    const folder = isFolder(real) ? real : dirname(real);
    const prefix = dirname(folder);
    const packages = /^.*?\/node_modules(?=\/|$)/.exec(real)?.[0];
    if (packages) reveal(packages);
    // A version manager's shims run what is in the folders beside them.
    else if (basename(folder) === "shims") reveal(prefix);
    else if (basename(folder) === "bin") {
      reveal(folder);
      const around = layout.mountAt(prefix);
      const isHome = around?.path === prefix && !around.isScratch;
      if (!isHome) for (const name of besideBin) reveal(join(prefix, name));
    }
    reveal(one);
  }

  const own = [packageFile(""), process.execPath];
  const all = [...own, ...path.split(delimiter), ...programs, ...programs.map(interpreterOf)];
  for (const one of all) if (isAbsolute(one)) revealWithItsParts(one);
}

/** What a script's first line names, or "". */
function interpreterOf(program: string): string {
  try {
    const start = Buffer.alloc(256);
    const file = openSync(program, "r");
    readSync(file, start);
    closeSync(file);
    return /^#!\s*([^\s\0]+)/.exec(start.toString())?.[1] ?? "";
  } catch {
    return "";
  }
}
