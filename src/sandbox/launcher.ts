import { existsSync } from "node:fs";
import { besideAddon, rebuildCommand } from "../platform/installation.js";
import { refuse } from "../protocol/errors.js";
import type { Mount } from "./confinement.js";

/** The program that is built from native/sandbox. */
export function findLauncher(): string {
  const launcher = besideAddon("flickmux_sandbox");
  if (!existsSync(launcher)) refuse(`${launcher} is missing. Run: ${rebuildCommand()}`);
  return launcher;
}

/** What has the launcher keep a stand-in there while it runs, if the mount is a guard. */
export function guardOptions({ path, guard }: Mount): string[] {
  if (!guard) return [];
  return guard.standIn === null ? ["--guard", path] : ["--guard-file", path, guard.standIn];
}
