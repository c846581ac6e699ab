import type { Action } from "../protocol/actions.js";
import { traits } from "./action-traits.js";

/** Keeps a gesture from acting twice in quick succession. */
export class Cooldown {
  readonly #actedAt = new Map<string, number>();

  /** False while the gesture is cooling down. Otherwise its cooldown starts. */
  admits(key: string, { action }: Action, cooldownMs: number): boolean {
    if (traits[action].repeatable) return true;
    const now = performance.now();
    if (now - (this.#actedAt.get(key) ?? -Infinity) < cooldownMs) return false;
    this.#actedAt.set(key, now);
    return true;
  }

  /** A gesture that was taken back may be made again at once. */
  forget(key: string): void {
    this.#actedAt.delete(key);
  }
}
