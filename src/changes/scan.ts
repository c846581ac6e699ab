import { constants, type Stats } from "node:fs";
import { access, lstat } from "node:fs/promises";
import { join } from "node:path";
import { namesFrom } from "../platform/paths.js";
import { refuse } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import type { IgnoreRules } from "./ignore-rules.js";
import { asInput, fieldsOf, inBatches, type Name, pathOf } from "./names.js";
import { isCoveredBy, type Snapshot, usualModeOf } from "./snapshot.js";
import type { GitOptions, Vault, Version } from "./vault.js";

/** Git compares times to the second, so it would miss a further change to these files. */
export type Recent = [name: Name, stamp: string][];

interface Site {
  folder: string;
  vault: Vault;
  stateDir: string;
  rules: IgnoreRules;
  index: string;
}

/** How a file stands with the index. Git would not read a `suspect` again unless it is taken out. */
type Standing = "new" | "changed" | "suspect" | "gone";

const recentMs = 2000;
/** So many new files go into one pack, and not into a file each. */
const manyFiles = 500;
/** Each depth of repositories inside each other takes one. */
const rounds = 8;
const listBytes = 24 << 20;
/** Git looks into another repository only if the index has something there. */
const placeholder: Version = { blob: "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391", mode: 0o644 };

const tooLarge = `it is over ${limits.snapshotFileBytes >> 20} MiB`;
const unreadable = "it cannot be read";
const tooMuch = (what: string): never =>
  refuse(`the folder has over ${what} that are new and not ignored`);
const tooMany = (): never => tooMuch(`${limits.snapshotFiles.toLocaleString("en")} files`);

/** Brings a vault's index up to date with its folder, once. */
export class Scan {
  recent: Recent = [];
  /** A `.gitignore` has changed. */
  sawNewRules = false;
  readonly #began = Date.now();
  readonly #modes: Map<Name, number>;
  readonly #leftOut = new Map<Name, Snapshot["leftOut"][number]>();
  readonly #entered = new Set<Name>();
  readonly #options: GitOptions & { index: string };
  #usualMode: number | undefined;
  #ignored: Name[] = [];
  #hasWritten = false;

  constructor(
    private readonly site: Site,
    private readonly last: Snapshot | undefined,
    private readonly beforeWriting: () => Promise<void>,
  ) {
    const { folder, vault, rules, index } = site;
    this.#modes = new Map(last?.modes);
    this.#usualMode = last?.usualMode;
    this.#options = { index: join(vault.path, index), folder, settings: rules.settings };
  }

  async catchUp(recent: Recent): Promise<void> {
    let suspects = await this.#suspectsAmong(recent);
    for (let round = 0; round < rounds; round++) {
      if (await this.#update(await this.#survey(suspects))) return;
      suspects = [];
    }
  }

  async dropIgnored(): Promise<void> {
    const forced = new Set(this.site.rules.forced);
    const names = (await this.#listFiles("-c", "-i")).filter((name) => !forced.has(name));
    if (names.length === 0) return;
    await this.#enter(names, []);
    // As suspects they would come back in.
    const dropped = new Set(names);
    this.recent = this.recent.filter(([name]) => !dropped.has(name));
    this.#ignored = await this.#listIgnored();
  }

  async snapshot(): Promise<Snapshot> {
    const known = this.#hasWritten ? undefined : this.last?.tree;
    return {
      tree: known ?? (await this.site.vault.id(["write-tree"], { index: this.#options.index })),
      usualMode: this.#usualMode ?? 0o644,
      modes: [...this.#modes],
      leftOut: [...this.#leftOut.values()],
      ignored: this.#ignored,
    };
  }

  async #suspectsAmong(recent: Recent): Promise<Name[]> {
    const suspects: Name[] = [];
    await inBatches(recent, async ([name, stamp]) => {
      const stats = await this.#stat(name);
      if (stats && stampOf(stats) === stamp) this.#noteTime(name, stats);
      else suspects.push(name);
    });
    return suspects;
  }

  /** All that may differ from the index. Another repository is named with a `/` at the end. */
  async #survey(suspects: Name[]): Promise<Map<Name, Standing>> {
    const [differing, fresh, ignored] = await Promise.all([
      this.#list(["diff-files", "-z", "--name-status", "--ignore-submodules"]),
      this.#listFiles("-o"),
      this.#listIgnored(),
    ]);
    if (fresh.length > limits.snapshotFiles) tooMany();
    this.#ignored = ignored;
    const found = new Map<Name, Standing>();
    await inBatches(fresh, (name) => found.set(name, "new"));
    for (const name of this.site.rules.forced.filter(isCoveredBy(ignored))) found.set(name, "new");
    for (let at = 0; at < differing.length; at += 2)
      found.set(differing[at + 1] ?? "", differing[at] === "D" ? "gone" : "changed");
    for (const name of suspects) if (found.get(name) !== "gone") found.set(name, "suspect");
    return found;
  }

  /** False if this has changed what git would list. */
  async #update(found: Map<Name, Standing>): Promise<boolean> {
    const [out, repositories]: [Name[], Name[]] = [[], []];
    const files = new Map<Name, Stats>();
    let [bytes, isSettled] = [0, true];
    await inBatches([...found], async ([name, standing]) => {
      if (name.endsWith("/")) return this.#entered.has(name) || repositories.push(name);
      this.sawNewRules ||= `/${name}`.endsWith("/.gitignore");
      const stats = await this.#stat(name);
      if (stats?.isDirectory() && standing !== "new") isSettled = false;
      const isThere = standing !== "gone" && (stats?.isFile() || stats?.isSymbolicLink());
      if (stats && isThere && stats.size > limits.snapshotFileBytes)
        this.#leaveOut(name, tooLarge, stats);
      else if (stats && isThere) files.set(name, stats);
      if (standing === "suspect" || (standing !== "new" && !files.has(name))) out.push(name);
      bytes += files.get(name)?.size ?? 0;
      return bytes > limits.snapshotBytes && tooMuch(`${limits.snapshotBytes >> 30} GiB of files`);
    });
    if (out.length + repositories.length > 0) await this.#enter(out, repositories);
    if (files.size > 0) await this.#add(files);
    const hasForced = this.site.rules.forced.some(
      (name) => found.get(name) === "new" && files.has(name),
    );
    return isSettled && !hasForced && repositories.length === 0;
  }

  async #enter(out: Name[], repositories: Name[]): Promise<void> {
    await this.#beginWriting();
    await this.site.vault.enter(this.#options.index, [
      ...out.map((name): [Name, null] => [name, null]),
      ...repositories.map((name): [Name, Version] => [`${name}.flickmux-`, placeholder]),
    ]);
    for (const name of out) this.#modes.delete(name);
    for (const name of repositories) this.#entered.add(name);
  }

  async #add(files: Map<Name, Stats>): Promise<void> {
    const packing = files.size > manyFiles && { "core.bigFileThreshold": "1" };
    const add = (): Promise<Buffer> =>
      this.site.vault.git(["update-index", "-z", "--add", "--remove", "--replace", "--stdin"], {
        ...this.#options,
        settings: { ...this.#options.settings, ...packing },
        input: asInput([...files.keys()]),
      });
    await this.#beginWriting();
    // One file that git cannot read fails them all.
    await add().catch(() => this.#leaveOutUnreadable(files).then(add));

    this.#usualMode ??= commonest([...files.values()].map(({ mode }) => mode & 0o666));
    const usualMode = this.#usualMode;
    await inBatches([...files], ([name, stats]) => {
      const mode = stats.mode & 0o7777;
      if (stats.isSymbolicLink() || mode === usualModeOf(usualMode, Boolean(mode & 0o100)))
        this.#modes.delete(name);
      else this.#modes.set(name, mode);
      this.#noteTime(name, stats);
    });
  }

  async #leaveOutUnreadable(files: Map<Name, Stats>): Promise<void> {
    const out: Name[] = [];
    await inBatches([...files], async ([name, stats]) => {
      if (stats.isSymbolicLink()) return;
      await access(pathOf(this.site.folder, name), constants.R_OK).catch(() => {
        this.#leaveOut(name, unreadable, stats);
        files.delete(name);
        out.push(name);
      });
    });
    await this.#enter(out, []);
  }

  async #beginWriting(): Promise<void> {
    if (!this.#hasWritten) await this.beforeWriting();
    this.#hasWritten = true;
  }

  #noteTime(name: Name, stats: Stats): void {
    if (stats.ctimeMs > this.#began - recentMs) this.recent.push([name, stampOf(stats)]);
  }

  #leaveOut(name: Name, reason: string, { size, mtimeMs }: Stats): void {
    this.#leftOut.set(name, [name, reason, `${size} ${mtimeMs}`]);
  }

  #stat(name: Name): Promise<Stats | undefined> {
    return lstat(pathOf(this.site.folder, name)).catch(() => undefined);
  }

  async #listIgnored(): Promise<Name[]> {
    const names = await this.#listFiles("-o", "-i", "--directory");
    // Git also lists a folder that merely has nothing else, and then goes on to its files.
    return names.filter(
      (name, at) => name !== "./" && !(name.endsWith("/") && names[at + 1]?.startsWith(name)),
    );
  }

  #listFiles(...flags: string[]): Promise<Name[]> {
    const own = namesFrom(this.site.folder, this.site.stateDir)?.join("/");
    const notOwn = own ? [`--exclude=/${own.replace(/[*?[\\]/g, "\\$&")}/`] : [];
    return this.#list(["ls-files", "-z", ...flags, "--exclude-standard", ...notOwn]);
  }

  async #list(args: string[]): Promise<Name[]> {
    // Git has no other way to tell such a folder from an empty one.
    const onWarnings = (text: string): void => {
      for (const [, name = ""] of text.matchAll(/could not open directory '(.+?\/)': /gs))
        this.#leftOut.set(name, [name, unreadable, ""]);
    };
    const output = await this.site.vault.git(args, {
      ...this.#options,
      maxBytes: listBytes,
      onWarnings,
    });
    return output.length < listBytes ? fieldsOf(output) : tooMany();
  }
}

/** A long write sets the time as it begins. */
const stampOf = ({ ctimeMs, size }: Stats): string => `${ctimeMs} ${size}`;

function commonest(modes: number[]): number {
  const counts = new Map<number, number>();
  for (const mode of modes) counts.set(mode, (counts.get(mode) ?? 0) + 1);
  return [...counts].sort((one, other) => other[1] - one[1])[0]?.[0] ?? 0o644;
}
