import { accessSync, constants } from "node:fs";
import { cliFile } from "../platform/installation.js";
import type { Paths } from "../platform/paths.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import { Heir, type Installation } from "./heir.js";

/**
 * Who starts the next service. In the background that is an heir, after a crash too. Under a
 * supervisor or in a terminal this process becomes the next, so that it stays their child.
 */
export class Replacement {
  /** Resolves when a restart has been asked for. */
  readonly wanted: Promise<void>;
  #want = (): void => {};
  #heir: Heir | null = null;
  #finish: (() => never) | null = null;

  constructor(
    private readonly paths: Paths,
    private readonly background: { earlierStarts: number[] } | null,
    private readonly onHeir: (pid: number | null) => void,
  ) {
    this.wanted = new Promise((resolve) => {
      this.#want = resolve;
    });
  }

  get isWanted(): boolean {
    return this.#finish !== null;
  }

  /** Call it once the service is ready. One that cannot even start is not started again. */
  guardAgainstCrash(): void {
    if (!this.background || this.isWanted) return;
    const own = { node: process.execPath, script: cliFile };
    this.#appoint(new Heir(this.paths, own, [...this.background.earlierStarts, Date.now()]));
  }

  /** Throws, with nothing changed, if that installation could not take over. */
  async request(next: Installation): Promise<void> {
    try {
      accessSync(next.node, constants.X_OK);
      accessSync(next.script);
    } catch (error) {
      throw new FlickmuxError("refused", `Nothing was restarted: ${toFailure(error).message}`);
    }
    const become = this.background ? undefined : (await import("../../bindings/process.js")).become;
    if (this.isWanted) return;
    if (!become) this.#appoint(new Heir(this.paths, next, []));
    this.#finish = become
      ? () => become(next.node, next.script, ...process.argv.slice(2))
      : () => process.exit();
    setImmediate(this.#want);
  }

  /** For a stop, which outranks a restart. */
  cancel(): void {
    this.#finish = null;
    this.#appoint(null);
  }

  /** Call it when the service has let go of everything. After a restart's request it does not return. */
  finish(): void {
    this.#finish?.();
  }

  #appoint(heir: Heir | null): void {
    this.#heir?.dismiss();
    this.#heir = heir;
    this.onHeir(heir?.pid ?? null);
  }
}
