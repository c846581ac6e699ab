import { setTimeout as delay } from "node:timers/promises";
import type { Run } from "../../../host/host.js";
import { foregroundGroupOf, isSuspended, terminalHolderOf } from "../../../platform/processes.js";

/** The pauses between looks. A busy program may take seconds to act on the key. */
const pausesMs = [40, 60, 100, 200, 400, 800, 1600, 3200];

/**
 * Continues a program that has suspended itself at a Ctrl-Z. It waits for the `fg` of a shell, and
 * there is none behind it. Since the kernel does not stop such a program, it shows only in having
 * given its terminal's modes back.
 */
export class Suspension {
  /** While the program seems suspended: settles at the next look. */
  pending: Promise<unknown> | null = null;
  #watching: AbortController | undefined;

  constructor(private readonly run: Run) {}

  onKeys(typed: string): void {
    if (!typed.includes("\x1a") || process.platform === "win32") return;
    this.stop();
    this.#watching = new AbortController();
    void this.#watch(this.#watching.signal);
  }

  stop(): void {
    this.#watching?.abort();
    this.pending = null;
  }

  async #watch(signal: AbortSignal): Promise<void> {
    let wasSuspended = false;
    for (const pauseMs of pausesMs) {
      const look = delay(pauseMs, null, { ref: false }).then(() => this.#continue(signal));
      this.pending = wasSuspended ? look : null;
      const found = await look;
      if (signal.aborted) return;
      this.pending = null;
      if (wasSuspended && !found) return;
      wasSuspended = found;
    }
  }

  /** Returns whether it had to. */
  async #continue(signal: AbortSignal): Promise<boolean> {
    const pid = this.run.pid && terminalHolderOf(this.run.pid);
    // A job that a shell has put in front is that shell's to continue.
    if (!pid || signal.aborted || (foregroundGroupOf(pid) ?? pid) !== pid) return false;
    const seems = isSuspended(pid) || (await this.run.lineModes())?.collects;
    if (seems && !signal.aborted) this.run.signal(pid, "SIGCONT");
    return Boolean(seems);
  }
}
