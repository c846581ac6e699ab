import { hangUp, killFamily, type Lineage } from "../../platform/family.js";
import { endWithThisProcess, type ReaperOrder } from "../../platform/reaper.js";
import { Census } from "./census.js";

/** A program and all that it has started and not let go of. If the host dies, its reaper ends them. */
export class Offspring {
  readonly #reaper: ReaperOrder;
  readonly #census: Census | null;
  #hangingUp: Promise<void> | undefined;

  constructor(private lineage: Lineage) {
    this.#reaper = endWithThisProcess(lineage);
    this.#census = lineage.gap ? new Census(lineage, (counted) => this.#note(counted)) : null;
  }

  /** The program has read or written something, and so may have started another. */
  onActivity(): void {
    this.#census?.onActivity();
  }

  hangUp(): Promise<void> {
    // A later count would miss the children of those that the hang-up ends.
    this.#census?.close();
    this.#hangingUp ??= hangUp(this.lineage).then((lineage) => this.#note(lineage));
    return this.#hangingUp;
  }

  kill(): Promise<void> {
    return killFamily(this.lineage);
  }

  /** Call it when the program has gone. */
  async end(): Promise<void> {
    this.#census?.close();
    await this.#hangingUp;
    await this.kill();
    this.#reaper.withdraw();
  }

  #note(lineage: Lineage): void {
    this.lineage = lineage;
    this.#reaper.update(lineage);
  }
}
