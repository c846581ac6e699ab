import { randomUUID } from "node:crypto";
import { refuse } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import type { FrontEnd } from "./front-end-windows.js";

export interface Effect {
  /** What came of it, in a few words. */
  message: string;
  /** Present if it means to be looked at: the front end to raise, if there is one. */
  bringsUp?: FrontEnd | null;
  /** It has done something less than was asked, and the message says why. */
  fellShort?: true;
  /** Takes it back, and says what came of that. */
  undo?(): string | Promise<string>;
  /** It has been taken back some other way, or no longer can be. */
  isSpent?(): boolean;
}

/** The reversible actions that have run, latest last. */
export class UndoStack {
  readonly #effects: Effect[] = [];
  readonly #ids = new WeakMap<Effect, string>();

  push(effect: Effect): void {
    if (!effect.undo) return;
    this.#effects.push(effect);
    this.#ids.set(effect, randomUUID());
    if (this.#effects.length > limits.undoSteps) this.#effects.shift();
  }

  idOf(effect: Effect): string | undefined {
    return this.#ids.get(effect);
  }

  find(id: string): Effect {
    const effect = this.#effects.find((one) => this.#ids.get(one) === id);
    return effect ?? refuse("That can no longer be undone.");
  }

  /** Reverses `effect`, by default the latest. One that cannot be reversed yet stays on the stack. */
  async reverse(
    effect: Effect | undefined = this.#effects.findLast((one) => !one.isSpent?.()),
  ): Promise<string> {
    const index = effect ? this.#effects.indexOf(effect) : -1;
    if (!effect?.undo || index < 0) refuse("There is nothing to undo.");
    this.#effects.splice(index, 1);
    try {
      return await effect.undo();
    } catch (error) {
      this.#effects.splice(index, 0, effect);
      throw error;
    }
  }
}
