import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { isFolder } from "../config/project-root.js";
import { refuse } from "../protocol/errors.js";
import type { Confinement, Link, Mount } from "./confinement.js";
import { contains, type Trail, targetOf, trailOf } from "./trail.js";

/**
 * Gathers what a sandbox has of the files. A link that lies where the program can write is never
 * followed: the program could point it at a secret, and be given that at its next start.
 */
export class Layout {
  readonly #mounts = new Map<string, Mount>();
  readonly #links = new Map<string, Link>();
  readonly #guardedLinks = new Set<string>();

  /** The mount that decides about this real path. With none, it is readable. */
  mountAt(path: string): Mount | undefined {
    const mount = this.#mounts.get(path);
    return mount ?? (dirname(path) === path ? undefined : this.mountAt(dirname(path)));
  }

  hide(path: string): void {
    const trail = trailOf(path);
    if (trail.real !== "/" && existsSync(trail.real)) this.#add(trail, { access: "hidden" });
  }

  /** A container has only what it is given. */
  hideAll(): void {
    this.#add(trailOf("/"), { access: "hidden" });
  }

  /** Hides a folder under an empty one that the program can write to. */
  scratch(folder: string): void {
    const trail = trailOf(folder);
    const isPossible = isFolder(trail.real) || this.mountAt(trail.real)?.access === "hidden";
    if (isPossible) this.#add(trail, { access: "hidden", isFolder: true, isScratch: true });
  }

  /** What the user or the agent's kind has asked for. */
  grant(path: string, access: "writable" | "readable"): void {
    this.#add(trailOf(path), { access });
  }

  /** Lets it be read if it is there, is hidden by a folder around it, and is safe to follow. */
  reveal(path: string, about: Pick<Mount, "isInstallation"> = {}): void {
    const trail = trailOf(path);
    const { real, links } = trail;
    if (!existsSync(real) || links.some((link) => this.#isWritable(link.path))) return;
    for (const link of links) this.#links.set(link.path, link);
    const around = this.mountAt(real);
    if (around?.access === "hidden" && around.path !== real)
      this.#add(trail, { access: "readable", ...about });
  }

  /**
   * Keeps something in a writable folder as it is, or absent. `standIn` is the text of the file
   * that takes its place meanwhile, or null for an empty folder. Its folder must be a real path.
   */
  guard(path: string, standIn: string | null = null): void {
    if (this.#mounts.has(path) || !this.#isWritable(path) || !isFolder(dirname(path))) return;
    if (targetOf(path) === null) {
      const kind = existsSync(path) ? isFolder(path) : standIn === null;
      this.#mounts.set(path, { path, access: "readable", isFolder: kind, guard: { standIn } });
      return;
    }
    const { real, links } = trailOf(path);
    for (const link of links) if (this.#isWritable(link.path)) this.#guardedLinks.add(link.path);
    this.guard(real, standIn);
  }

  finish(): Pick<Confinement, "mounts" | "links" | "guardedLinks"> {
    const links = [...this.#links.values()];
    const loose = links.find(({ path }) => this.#isWritable(path));
    if (loose)
      refuse(`it could change where the link ${loose.path} leads. Name the real path instead`);
    for (const path of [...this.#mounts.keys(), ...this.#guardedLinks]) this.#pinWayTo(path);
    return {
      mounts: [...this.#mounts.values()].sort((one, other) => one.path.length - other.path.length),
      links: links.filter(({ path }) => this.mountAt(path)?.access === "hidden"),
      guardedLinks: [...this.#guardedLinks],
    };
  }

  #isWritable(path: string): boolean {
    return this.mountAt(path)?.access === "writable" && !this.#guardedLinks.has(path);
  }

  #add({ real: path, links }: Trail, mount: Pick<Mount, "access"> & Partial<Mount>): void {
    this.#mounts.set(path, { path, isFolder: isFolder(path), ...mount });
    for (const link of links) this.#links.set(link.path, link);
  }

  /** A mount cannot be renamed, but a folder around it could be, and another put in its place. */
  #pinWayTo(path: string): void {
    const around = this.mountAt(dirname(path));
    if (around?.access !== "writable") return;
    for (let at = dirname(path); !contains(at, around.path); at = dirname(at))
      this.#mounts.set(at, { path: at, access: "writable", isFolder: true });
  }
}
