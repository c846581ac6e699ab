import { createRequire } from "node:module";
import { packageFile } from "../../platform/installation.js";
import type { Confinement, Mount } from "../confinement.js";
import { contains, trailOf } from "../trail.js";
import type { Engine } from "./engine.js";

/** A mount that may have another path inside. */
export interface Placed extends Mount {
  source: string;
}

/** Whether the container has this path of this machine's. */
export function isShown(path: string, mounts: Mount[]): boolean {
  const over = mounts.findLast((mount) => contains(mount.path, path));
  return over !== undefined && over.access !== "hidden";
}

/** The folder with flickmux and the packages that it needs, which may lie beside it. */
export function ownFolder(): string {
  const own = packageFile("").replace(/\/$/, "");
  const dependency = createRequire(import.meta.url).resolve("which");
  return contains(own, dependency) ? own : (/^.*?\/node_modules(?=\/)/.exec(own)?.[0] ?? own);
}

/** What a container gets of this machine, and the folder `own` if given. The image has all else. */
export function mountsFor({ mounts, links }: Confinement, own: string | null): Placed[] {
  const kept: Placed[] = [];
  for (const mount of mounts) {
    const hidesNothing =
      mount.access === "hidden" && !kept.some(({ path }) => contains(path, mount.path));
    if (mount.isScratch || !(mount.isInstallation || hidesNothing))
      kept.push({ ...mount, source: mount.path });
  }
  if (own && !isShown(own, kept))
    kept.push({ path: own, source: own, access: "readable", isFolder: true });
  const all = [...links.flatMap(({ path }) => mountsBehind(path, kept)), ...kept];
  return [...new Map(all.map((mount) => [mount.path, mount])).values()].sort(
    (one, other) => one.path.length - other.path.length,
  );
}

/** An engine makes no links, so what one leads to is mounted in its place too. */
function mountsBehind(link: string, mounts: Placed[]): Placed[] {
  const { real } = trailOf(link);
  const around = mounts.findLast(({ path }) => contains(path, real));
  const within = mounts.filter(({ path }) => contains(real, path));
  return [
    ...(around && around.access !== "hidden" ? [{ ...around, path: link, source: real }] : []),
    ...within.map((mount) => ({ ...mount, path: link + mount.path.slice(real.length) })),
  ];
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

export function optionFor(mount: Placed, engine: Engine["name"]): string {
  const { path, source, access, isFolder, isScratch } = mount;
  if (access !== "hidden") return bindOption(source, path, access === "writable");
  if (!isFolder) return bindOption("/dev/null", path);
  // Only in this form does Docker let programs run from it.
  if (engine === "docker" && isScratch) return `--tmpfs=${path}:exec,mode=1777`;
  return mountOption(
    ...["type=tmpfs", `target=${path}`],
    ...(isScratch ? ["tmpfs-mode=1777"] : ["tmpfs-mode=755", "ro"]),
    // Podman would fill it with a copy of what it hides.
    ...(engine === "podman" ? ["notmpcopyup"] : []),
  );
}
