import { type Overlay, openOverlay, type SheetState } from "../../bindings/overlay.js";
import { notify } from "../platform/desktop.js";
import { toFailure } from "../protocol/errors.js";
import { tidyMs } from "./tidy.js";

const outcomeMs = 900;

/** The trail and the hint, as far as the user has them on. With no overlay, outcomes are notifications. */
export class Feedback {
  settings = { trail: true, hint: true };
  /** The hook is on, so there is a desktop to notify. */
  onDesktop = false;
  #warned = false;
  #overlay: Overlay | null = null;
  #display: string | null = null;
  #hint: string | null = null;
  #sheet: string | undefined;
  #drawing = false;
  #tidy: NodeJS.Timeout | undefined;

  /** Follows the hook: `display` is where it runs, or null when it does not. */
  useDisplay(display: string | null): void {
    const wanted = display !== null && (this.settings.trail || this.settings.hint);
    if (wanted === (this.#overlay !== null) && display === this.#display) return;
    this.#display = display;
    this.#overlay?.close();
    this.#overlay = null;
    this.#drawing = false;
    try {
      if (wanted) this.#overlay = openOverlay(display);
    } catch (error) {
      console.error(`The trail and hint are off: ${toFailure(error).message}`);
    }
  }

  extend(points: Float64Array, first: boolean): void {
    this.#drawing = true;
    clearTimeout(this.#tidy);
    if (this.settings.trail) this.#overlay?.extendTrail(points, first);
  }

  /** `label` names what releasing now would do. A `sheet` that fits is shown in its place. */
  hint(label: string | null, sheet?: string, first = false): void {
    if (!this.settings.hint || (label === this.#hint && sheet === this.#sheet && !first)) return;
    this.#hint = label;
    this.#sheet = sheet;
    if (label && sheet) this.#overlay?.showSheet(sheet, label);
    else if (label) this.#overlay?.showHint(label, "pending");
    else this.#overlay?.hideHint();
  }

  /** Null if there is no hint. */
  sheetState(): SheetState | null {
    return this.settings.hint ? (this.#overlay?.sheetState() ?? null) : null;
  }

  endStroke(): void {
    this.#drawing = false;
    this.#tidy = setTimeout(() => this.#finishStroke(), tidyMs);
  }

  showOutcome(text: string, good: boolean): void {
    // The outcome of the last stroke must not pass for the hint of this one.
    if (this.#drawing) return;
    this.#hint = null;
    if (!this.settings.hint) return;
    if (this.#overlay) this.#overlay.showHint(text, good ? "done" : "failed", outcomeMs);
    else if (this.onDesktop) void this.#notify(text);
  }

  async #notify(text: string): Promise<void> {
    if ((await notify(process.env, "flickmux", text, { brief: true })) || this.#warned) return;
    this.#warned = true;
    console.error("Cannot show the outcome of a gesture: on Linux, that needs notify-send.");
  }

  #finishStroke(): void {
    this.#overlay?.clearTrail();
    // It stays a moment, so that the outcome replaces it without a flicker.
    if (this.#hint && this.#sheet) this.#overlay?.hideHint();
    else if (this.#hint) this.#overlay?.showHint(this.#hint, "pending", outcomeMs);
    this.#hint = null;
  }
}
