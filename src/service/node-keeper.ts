import { EventEmitter } from "node:events";
import { existsSync, realpathSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { loginEnvironment } from "../platform/login-environment.js";
import { findNode } from "../platform/node.js";
import { keepChecking } from "../platform/upkeep.js";
import type { NodeStatus } from "../protocol/methods/service.js";
import type { Environments } from "./environments.js";

/** Each search runs the user's shell profile. */
const searchEveryMs = 30_000;

/** Finds another Node when an upgrade removes the one that the service started with. */
export class NodeKeeper extends EventEmitter<{ replaced: [] }> {
  readonly #startedWith = process.execPath;
  #searchedAt = Number.NEGATIVE_INFINITY;
  #stopped = false;

  constructor(
    /** What agents know as FLICKMUX_NODE. */
    private readonly link: string,
    private readonly environments: Environments,
  ) {
    super();
  }

  get status(): NodeStatus {
    const inUse = existsSync(process.execPath) ? process.execPath : null;
    return { startedWith: this.#startedWith, inUse };
  }

  /** Returns a function that stops it. */
  start(): () => void {
    if (process.platform === "win32") return () => {};
    this.#pointLink();
    const stopChecking = keepChecking(
      () => [dirname(process.execPath), dirname(dirname(process.execPath))],
      async () => {
        if (!this.status.inUse) await this.#replace();
        this.#pointLink();
      },
    );
    return () => {
      this.#stopped = true;
      // A search that is waiting for a slow profile must not hold up the rest of a stop.
      void stopChecking();
      rmSync(this.link, { force: true });
    };
  }

  async #replace(): Promise<void> {
    if (performance.now() - this.#searchedAt < searchEveryMs) return;
    this.#searchedAt = performance.now();
    // nvm puts the new version on the PATH of new shells only. Agents written for Node need it too.
    const { env, problem } = await loginEnvironment(this.environments.session);
    if (!problem) this.environments.login.PATH = env.PATH;
    const node = await findNode(this.environments.widest);
    if (!node || this.#stopped) return;
    console.error(`Node has gone from ${process.execPath}. From now on ${node} is used.`);
    // `fork` starts whatever this names, and so the input process follows.
    process.execPath = node;
    this.#searchedAt = Number.NEGATIVE_INFINITY;
    this.emit("replaced");
  }

  #pointLink(): void {
    const { inUse } = this.status;
    if (!inUse || this.#stopped) return;
    try {
      if (existsSync(this.link) && realpathSync(this.link) === realpathSync(inUse)) return;
      rmSync(`${this.link}.new`, { force: true });
      symlinkSync(inUse, `${this.link}.new`);
      renameSync(`${this.link}.new`, this.link);
    } catch {
      // Some file systems have no links. with-node.sh then looks on the PATH.
    }
  }
}
