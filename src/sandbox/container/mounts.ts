import { createRequire } from "node:module";
import { packageFile } from "../../platform/installation.js";
import type { Mount } from "../confinement.js";
import type { Engine } from "./engine.js";

const holds = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`);

/** Whether the container has this path of this machine's. */
export function isShown(path: string, mounts: Mount[]): boolean {
  const over = mounts.findLast((mount) => !mount.isInstallation && holds(mount.path, path));
  return over !== undefined && over.access !== "hidden";
}

/** The folder with flickmux and the packages that it needs, which may lie beside it. */
export function ownFolder(): string {
  const own = packageFile("").replace(/\/$/, "");
  const dependency = createRequire(import.meta.url).resolve("which");
  return holds(own, dependency) ? own : (/^.*?\/node_modules(?=\/)/.exec(own)?.[0] ?? own);
}

/** What a container gets of `mounts`, besides the empty folders `blank`. The image has all else. */
export function mountsFor(mounts: Mount[], blank: string[], readable: string[]): Mount[] {
  const kept = new Map<string, Mount>();
  for (const path of blank) kept.set(path, { path, access: "hidden", isFolder: true });
  for (const [index, mount] of mounts.entries()) {
    const coversSomething = isShown(mount.path, mounts.slice(0, index));
    if (coversSomething || (mount.access !== "hidden" && !mount.isInstallation))
      kept.set(mount.path, mount);
  }
  for (const path of readable)
    if (!isShown(path, mounts)) kept.set(path, { path, access: "readable", isFolder: true });
  return [...kept.values()];
}

/** Both engines read the value as a line of CSV. */
function mountOption(...fields: string[]): string {
  const quoted = (field: string): string =>
    /[",\r\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field;
  return `--mount=${fields.map(quoted).join(",")}`;
}

export function bindOption(source: string, target: string, isWritable = false): string {
  const access = isWritable ? [] : ["readonly"];
  return mountOption("type=bind", `source=${source}`, `target=${target}`, ...access);
}

export function optionFor({ path, access, isFolder }: Mount, engine: Engine["name"]): string {
  if (access !== "hidden") return bindOption(path, path, access === "writable");
  if (!isFolder) return bindOption("/dev/null", path);
  // Podman would fill it with a copy of what it hides. Docker would forbid programs in it.
  return engine === "podman"
    ? mountOption("type=tmpfs", `target=${path}`, "tmpfs-mode=1777", "notmpcopyup")
    : `--tmpfs=${path}:exec,mode=1777`;
}
