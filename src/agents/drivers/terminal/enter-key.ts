import type { BoxState } from "../../kinds/adapter.js";

export interface InputBoxAccess {
  state(): BoxState;
  pressEnter(): void;
}

/** An agent that has not drawn the paste by now may not draw it at all. */
const undrawnMs = 500;
/** Time for an agent to act on an Enter. It doubles with each repeat. */
const repeatMs = 700;
const mostPresses = 4;
const lookAgainMs = 20;

/**
 * Submits a prompt that has been pasted. Enter would approve any dialog that opened meanwhile, so
 * it waits to see the input box, and is repeated only while the text is seen to be still there.
 */
export class EnterKey {
  readonly #pastedAt = performance.now();
  #dueAt: number | null = null;
  #timer: NodeJS.Timeout;

  constructor(
    private readonly box: InputBoxAccess,
    /** Counted from when the paste shows, since the agent counts from when it read it. */
    private readonly pasteWindowMs: number,
    public presses = 0,
  ) {
    this.#timer = setInterval(() => this.look(), lookAgainMs);
  }

  /** Call it when the screen has changed. */
  look(): void {
    const now = performance.now();
    if (now < (this.#dueAt ?? 0)) return;
    const state = this.box.state();
    const undrawn = state === "empty" && this.presses === 0 && now - this.#pastedAt >= undrawnMs;
    if (state !== "filled" && !undrawn) return;
    this.#dueAt ??= now + 2 * this.pasteWindowMs;
    if (now >= this.#dueAt) this.#press(now);
  }

  /** The user's keys are about to follow, and must not join the prompt. */
  hurry(): void {
    if (this.presses === 0 && this.box.state() !== null) this.#press(performance.now());
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#dueAt = Number.POSITIVE_INFINITY;
  }

  get isStopped(): boolean {
    return this.#dueAt === Number.POSITIVE_INFINITY;
  }

  #press(now: number): void {
    this.box.pressEnter();
    this.#dueAt = now + repeatMs * 2 ** this.presses;
    if (++this.presses >= mostPresses) this.stop();
  }
}
