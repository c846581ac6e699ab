import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { FlickmuxError } from "../protocol/errors.js";
import { type Lock, tryLock } from "./lock.js";
import type { Paths } from "./paths.js";
import { noteText, readNote } from "./service-process.js";

/** A command that looks for the service holds the lock for a moment. */
const probeMs = 250;

/** A service's hold on its state folder: the lock, and the note that says which process has it. */
export class Claim {
  /** Those on deleted files are kept too: see `idle` in lock.ts. */
  readonly #locks: Lock[] = [];
  #lockedFile: bigint | undefined;
  #problem: string | null = null;
  #heir: number | null = null;

  constructor(private readonly paths: Paths) {
    if (!this.renew()) {
      throw new FlickmuxError(
        "already_running",
        `flickmux is already running for ${paths.stateDir}. To end it: flickmux stop`,
      );
    }
    this.note(null);
    // The process outlasts its lock, and until it has ended `stop --force` must find it.
    process.once("exit", () => {
      if (!this.#heir && readNote(paths)?.pid === process.pid)
        rmSync(paths.processFile, { force: true });
    });
  }

  /** Locks anew if the file was deleted. False if another process has the folder. */
  renew(): boolean {
    const { lockFile } = this.paths;
    const present = (): bigint | undefined =>
      statSync(lockFile, { bigint: true, throwIfNoEntry: false })?.ino;
    if (this.#locks.length > 0 && present() === this.#lockedFile) return true;
    const lock = tryLock(lockFile, probeMs);
    if (!lock) return false;
    this.#locks.push(lock);
    this.#lockedFile = present();
    return true;
  }

  /** `problem` is why clients cannot reach the service, if they cannot. */
  note(problem: string | null): void {
    const { processFile } = this.paths;
    const text = noteText(problem, this.#heir);
    this.#problem = problem;
    if (existsSync(processFile) && readFileSync(processFile, "utf8") === text) return;
    writeFileSync(processFile, text, { mode: 0o600 });
  }

  /** Clients wait for this process, and start no service of their own, once this one has gone. */
  nameHeir(pid: number | null): void {
    if (pid === this.#heir) return;
    this.#heir = pid;
    if (pid) this.note(this.#problem);
  }

  release(): void {
    for (const lock of this.#locks) lock.release();
  }
}
