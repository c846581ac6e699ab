import { standBy } from "../../bindings/keyboard.js";
import type { Binding } from "../config/gestures.js";
import { act } from "../desktop/act.js";
import { addressFor } from "../desktop/choose-desktop.js";
import type { Desktop } from "../desktop/desktops.js";
import type { DesktopAction } from "../gestures/action-traits.js";
import { Cooldown } from "../gestures/cooldown.js";
import { cancelled, coolingDown, type Outcome, refused } from "../gestures/outcomes.js";
import type { Plan } from "./plan.js";
import { tidyMs } from "./tidy.js";

/** Performs the gestures that need only the desktop, so that a busy service cannot delay them. */
export class Reflexes {
  desktop: Desktop | null = null;
  readonly #cooldown = new Cooldown();
  /** The address of the desktop whose keyboard is open for this stroke. */
  #standingBy: string | null = null;
  #tidy: NodeJS.Timeout | undefined;

  /** Gets ready, during a stroke, for what releasing now would do. */
  anticipate(binding: Binding | undefined): void {
    const types = binding?.action === "keys" || binding?.action === "text";
    const address = addressFor(this.desktop, "keys");
    if (!types || this.#standingBy || address === null) return;
    this.#standingBy = address;
    clearTimeout(this.#tidy);
    standBy(address, true);
  }

  /** The stroke is over. A keyboard that its action has not taken is closed in a moment. */
  relax(): void {
    const address = this.#standingBy;
    this.#standingBy = null;
    if (address) this.#tidy = setTimeout(standBy, tidyMs, address, false);
  }

  /** `escaped` settles, true for Esc, when it may run. With none, it is under way when this returns. */
  async perform(
    { key, scene, config }: Plan,
    binding: Binding & DesktopAction,
    escaped: Promise<boolean> | null,
  ): Promise<Outcome> {
    if (!this.#cooldown.admits(key, binding, config.cooldownMs)) return coolingDown;
    if (escaped && (await escaped)) {
      this.#cooldown.forget(key);
      return cancelled;
    }
    try {
      const message = await act(this.desktop, binding, scene);
      return { outcome: "done", message, undoable: false };
    } catch (error) {
      return refused(error);
    }
  }
}
