import { hash } from "node:crypto";
import { EventEmitter } from "node:events";
import { basename, dirname, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { sandboxOf } from "../config/sandbox.js";
import { suggest } from "../config/suggest.js";
import type { ToolManifest } from "../config/tools.js";
import { FlickmuxError, refuse, toFailure } from "../protocol/errors.js";
import type { ResponseOf } from "../protocol/methods.js";
import type { ListedTool, ReadyTool } from "../protocol/tools.js";
import type { Approvals } from "../store/approvals.js";
import { readManifests, repositoryToolsDir, type SchemaCheck } from "./manifests.js";
import { watchPaths } from "./path-watch.js";
import { reviewOf } from "./review.js";

/** A workspace's own folder, or one of its worktrees. Approvals are the workspace's. */
export interface Checkout {
  root: string;
  workspace: string;
}

interface Entry {
  listed: ListedTool;
  tool: ReadyTool;
}

interface Reading {
  entries: Entry[];
  broken: { file: string; problem: string }[];
}

/** Whether a repository's tool is worth hashing its files for. One that is not counts as not ready. */
type Reviews = (name: string, wasApproved: boolean) => boolean;
const ifApproved: Reviews = (_, wasApproved) => wasApproved;

/** Editors save in several steps. */
const quietMs = 100;
/** A caller that waits is not pinged, so one that has gone is kept this long. */
const watchMs = 3_600_000;

/** A set-up command is one line, so none is taken for this. */
const approvalPrefix = (name: string): string => `tool\n${name}\n`;

/** The manifests that there are, and which of them may run. Each answer is read from the disk. */
export class Catalog {
  readonly #news = new EventEmitter<{ approvals: [] }>().setMaxListeners(0);

  constructor(
    private readonly toolsDir: string,
    private readonly approvals: Approvals,
    private readonly check: SchemaCheck,
  ) {}

  async list(checkout: Checkout): Promise<ResponseOf<"tool.list">> {
    const { entries, broken } = await this.#read(checkout, () => true);
    return {
      tools: entries.map(({ listed }) => listed),
      problems: broken.map(({ problem }) => problem),
    };
  }

  /** Refuses one that may not run now. */
  async get(checkout: Checkout, name: string): Promise<ReadyTool> {
    const { listed, tool } = await this.#find(checkout, name);
    if (listed.state === "ready") return tool;
    const why = listed.state === "changed" ? "has changed since it was" : "has not been";
    throw new FlickmuxError(
      "needs_approval",
      `The repository's tool ${name} ${why} approved. The user can allow it, in ${checkout.root}, with: flickmux tools approve ${name}`,
    );
  }

  async approve(checkout: Checkout, name: string, digest: string): Promise<void> {
    const { review } = (await this.#find(checkout, name)).listed;
    if (!review) refuse(`${name} is your own tool, and needs no approval.`);
    if (review.digest !== digest) refuse(`That is not the digest that ${name} has now.`);
    this.approvals.add(checkout.workspace, approvalPrefix(name) + digest);
    this.#news.emit("approvals");
  }

  revoke({ workspace }: Checkout, name: string): boolean {
    const given = this.approvals.startingWith(workspace, approvalPrefix(name));
    for (const approval of given) this.approvals.remove(workspace, approval);
    this.#news.emit("approvals");
    return given.length > 0;
  }

  /** Those that may run, as soon as their version is not `known`. */
  async offer(checkout: Checkout, known?: string | null): Promise<ResponseOf<"tool.offer">> {
    const giveUpAt = performance.now() + watchMs;
    for (let watched: string[] = []; ; ) {
      // The watch comes first, or a change during the reading would be missed.
      const { changed, stop } = this.#watch(watched, giveUpAt - performance.now());
      try {
        const reading = await this.#read(checkout, ifApproved);
        const tools = reading.entries.flatMap((one) =>
          one.listed.state === "ready" ? one.tool : [],
        );
        const version = hash("sha256", JSON.stringify(tools));
        if (version !== known || performance.now() >= giveUpAt) return { tools, version };
        const before = watched;
        watched = this.#pathsOf(checkout, reading);
        if (watched.every((path) => before.includes(path))) await changed;
      } finally {
        stop();
      }
    }
  }

  #watch(paths: string[], waitMs: number): { changed: Promise<void>; stop(): void } {
    let notice = (): void => {};
    const noticed = new Promise<void>((resolve) => {
      notice = resolve;
    });
    const unwatch = watchPaths(paths, notice);
    const timer = setTimeout(notice, Math.max(0, waitMs)).unref();
    this.#news.on("approvals", notice);
    return {
      changed: noticed.then(() => delay(quietMs)),
      stop: () => {
        unwatch();
        clearTimeout(timer);
        this.#news.off("approvals", notice);
      },
    };
  }

  /** A manifest may be a link, and a change to what it leads to does not show in its folder. */
  #pathsOf({ root }: Checkout, { entries, broken }: Reading): string[] {
    return [
      this.toolsDir,
      repositoryToolsDir(root),
      ...broken.map(({ file }) => file),
      ...entries.flatMap(({ listed: { file = [], review } }) =>
        (review?.files ?? []).map((path) => resolve(root, path)).concat(file),
      ),
    ];
  }

  async #find(checkout: Checkout, name: string): Promise<Entry> {
    const found = await this.#read(checkout, (one) => one === name);
    const entry = found.entries.find(({ listed }) => listed.name === name);
    if (entry) return entry;
    const { entries, broken } = await this.#read(checkout, ifApproved);
    const ready = entries.filter(({ listed }) => listed.state === "ready");
    const names = ready.map(({ listed }) => listed.name);
    // What is wrong with a manifest quotes it, and this may be read by a model.
    const isBroken = broken.some(({ file }) => basename(file).startsWith(`${name}.`));
    const near = names.length > 0 ? `; ${suggest(name, names)}` : "";
    const hint = isBroken ? ", as its manifest is broken" : near;
    throw new FlickmuxError(
      "not_found",
      `There is no tool "${name}"${hint}\nTo list them: flickmux tools`,
    );
  }

  async #read(checkout: Checkout, reviews: Reviews): Promise<Reading> {
    const reading: Reading = { entries: [], broken: [] };
    const files = await readManifests(this.toolsDir, checkout.root, this.check);
    for (const { file, source, manifest, problem } of files) {
      try {
        if (manifest)
          reading.entries.push(await this.#entryOf(checkout, file, source, manifest, reviews));
        else reading.broken.push({ file, problem });
      } catch (error) {
        reading.broken.push({ file, problem: `${file}: ${toFailure(error).message}` });
      }
    }
    return reading;
  }

  async #entryOf(
    { root, workspace }: Checkout,
    file: string,
    source: ListedTool["source"],
    manifest: ToolManifest,
    reviews: Reviews,
  ): Promise<Entry> {
    const { $schema: _, sandbox, ...fields } = manifest;
    const manifestDir = dirname(file);
    const tool = { ...fields, sandbox: sandboxOf(sandbox, manifestDir), manifestDir, cwd: root };
    const { name, description, inputSchema, readOnly } = manifest;
    const listed = { name, source, description, inputSchema, readOnly, file };
    if (source === "user") return { tool, listed: { ...listed, state: "ready" } };

    const given = this.approvals.startingWith(workspace, approvalPrefix(name));
    const review = reviews(name, given.length > 0) ? await reviewOf(manifest, root) : undefined;
    const otherwise = given.length > 0 ? "changed" : "unapproved";
    const state =
      review && given.includes(approvalPrefix(name) + review.digest) ? "ready" : otherwise;
    return { tool, listed: { ...listed, state, review } };
  }
}
