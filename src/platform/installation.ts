import { existsSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { FlickmuxError } from "../protocol/errors.js";
import { shellWord } from "../protocol/shell-words.js";

const require = createRequire(import.meta.url);
const manifestFile = require.resolve("flickmux/package.json");

export const manifest: { version: string; description: string; engines: { node: string } } =
  require(manifestFile);

export function packageFile(path: string): string {
  return join(dirname(manifestFile), path);
}

/** A file that was built along with the addon. Throws if there is no addon. */
export function besideAddon(name: string): string {
  const addon: string = require("node-gyp-build").path(packageFile(""));
  return join(dirname(addon), name);
}

/** Throws if there is no addon, as after an install with its scripts blocked and no prebuild. */
export function assertBuilt(): void {
  try {
    besideAddon("");
  } catch {
    throw new FlickmuxError(
      "refused",
      `flickmux's addon has not been built for this machine. npm 12 skips that step unless it is allowed. Run: ${rebuildCommand()}`,
    );
  }
}

/** The script that is the `flickmux` command. */
export const cliFile: string = fileURLToPath(new URL("../cli/main.js", import.meta.url));

/** Tells two builds of one version apart. */
export function builtAt(): number {
  return Math.floor(statSync(cliFile, { throwIfNoEntry: false })?.mtimeMs ?? 0);
}

/** The optional packages that were missing when the addon was built here. A prebuild lacks none. */
export function builtWithout(): string[] {
  const record = packageFile("build/built-without.json");
  return existsSync(record) ? JSON.parse(readFileSync(record, "utf8")) : [];
}

/** What builds this installation's addon again, wherever it is typed. */
export function rebuildCommand(): string {
  const isClone = existsSync(packageFile("src"));
  return `npm --prefix ${shellWord(packageFile(""))} ${isClone ? "start" : "run install"}`;
}
