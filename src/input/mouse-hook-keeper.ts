import type { ButtonName, MouseHookEvent, MouseHookSettings } from "../../bindings/mouse-hook.js";
import type { Recognizer } from "../../bindings/recognizer.js";
import { toFailure } from "../protocol/errors.js";
import { type MouseHook, openMouseHook } from "./backends.js";
import type { InputMode, MouseHookStatus } from "./messages.js";

export interface MouseHookPlan {
  choice: MouseHookStatus;
  settings: MouseHookSettings;
  recognizer: Recognizer;
  /** The address of the desktop to ask about windows, if it tells. */
  desktop: string | null;
}

const firstRetryMs = 250;
const slowestRetryMs = 4000;

/** Keeps the planned hook open: tries again while the display is away or the button is taken. */
export class MouseHookKeeper {
  #plan: MouseHookPlan | null = null;
  #mode: InputMode | null = null;
  #open: { hook: MouseHook; backend: MouseHookStatus["backend"]; desktop: string | null } | null =
    null;
  #heldButton: ButtonName | undefined;
  #retry: NodeJS.Timeout | undefined;
  #retryMs = firstRetryMs;
  #work: Promise<void> = Promise.resolve();

  constructor(
    private readonly onEvent: (event: Exclude<MouseHookEvent, { type: "lost" | "held" }>) => void,
    private readonly onStatus: (status: MouseHookStatus) => void,
  ) {}

  apply(plan: MouseHookPlan): Promise<void> {
    this.#plan = plan;
    return this.#reconcile();
  }

  setMode(mode: InputMode): void {
    this.#mode = mode;
    // Recording needs the button even while gestures are paused.
    this.#open?.hook.setPaused(mode.paused && !mode.recording);
    this.#open?.hook.setFrontEndFocused(mode.focus !== "none");
  }

  confirmWithin(serial: number, ms: number): void {
    this.#open?.hook.confirmWithin(serial, ms);
  }

  close(): void {
    clearTimeout(this.#retry);
    this.#open?.hook.close();
    this.#open = null;
    this.#heldButton = undefined;
  }

  #reconcile(): Promise<void> {
    this.#work = this.#work.then(() => this.#follow()).catch((error: unknown) => this.#fail(error));
    return this.#work;
  }

  async #follow(): Promise<void> {
    if (!this.#plan) return;
    const { choice, settings, recognizer, desktop } = this.#plan;
    const { backend } = choice;
    if (this.#open?.backend === backend && this.#open.desktop === desktop) {
      this.#open.hook.configure(settings, recognizer);
    } else {
      this.close();
      if (backend !== "none") {
        const hook = await openMouseHook(
          backend,
          settings,
          recognizer,
          (event) => this.#hear(event),
          desktop,
        );
        this.#open = { hook, backend, desktop };
        if (this.#mode) this.setMode(this.#mode);
      }
    }
    this.#retryMs = firstRetryMs;
    this.#report();
  }

  #hear(event: MouseHookEvent): void {
    if (event.type === "lost") {
      this.#fail(event.reason);
    } else if (event.type === "held") {
      this.#heldButton = event.button ?? undefined;
      this.#report();
    } else {
      this.onEvent(event);
    }
  }

  #report(): void {
    const heldButton = this.#heldButton;
    if (this.#plan) this.onStatus({ ...this.#plan.choice, ...(heldButton && { heldButton }) });
  }

  #fail(cause: unknown): void {
    this.close();
    this.onStatus({
      ...this.#plan?.choice,
      backend: "none",
      reason: toFailure(cause).message,
      lacks: [],
    });
    this.#retry = setTimeout(() => this.#reconcile(), this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, slowestRetryMs);
  }
}
