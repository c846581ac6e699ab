import { type Input, isByHand } from "./key-reader.js";

/** How long a detach waits for the input before it. */
const patienceMs = 1000;

/**
 * Keeps input behind the command before it, since keys that follow a switch are meant for another
 * agent. While there is no service, a command waits for the next.
 */
export class InputOrder {
  #waiting: Input[] = [];
  #isBusy = false;
  #isAway = false;
  #isBlind = false;
  /** Until the first screen has come, nobody knows whom keys are for. */
  #hasOpened = false;

  constructor(
    /** Returns a promise if later input has to wait for it. That never rejects. */
    private readonly handle: (input: Input) => Promise<unknown> | undefined,
    private readonly detach: () => void,
    private readonly onDropped: () => void,
  ) {}

  get isEmpty(): boolean {
    return this.#waiting.length === 0;
  }

  /** Input that comes now would be handled at once. */
  get isIdle(): boolean {
    const isHeld = this.#isAway || this.#isBusy || this.#isBlind;
    return this.#hasOpened && !isHeld && this.#waiting.length === 0;
  }

  push(input: Input): void {
    // With no service there is nothing under the pointer, and a click must not act much later.
    if (input.type === "mouse" && (this.#isAway || !this.#hasOpened)) return;
    if (this.#isBlind && this.#drops(input)) return;
    if (isDetach(input)) setTimeout(this.detach, patienceMs).unref();
    this.#waiting.push(input);
    this.#drain();
  }

  setAway(isAway: boolean): void {
    this.#isAway = isAway;
    this.#hasOpened = true;
    this.#drain();
  }

  /** While the screen on show is not that of the agent that input would reach, there is none. */
  setBlind(isBlind: boolean): void {
    this.#isBlind = isBlind;
    if (isBlind) this.#waiting = this.#waiting.filter((input) => !this.#drops(input));
  }

  #drops(input: Input): boolean {
    if (input.type === "focus" || isDetach(input)) return false;
    if (input.type !== "prefix" && isByHand(input)) this.onDropped();
    return true;
  }

  #drain(): void {
    for (
      let [next] = this.#waiting;
      next && !this.#isBusy && this.#hasOpened;
      [next] = this.#waiting
    ) {
      if (this.#isAway && next.type === "command" && !isDetach(next)) return;
      this.#waiting.shift();
      const handled = this.handle(next);
      this.#isBusy = handled !== undefined;
      void handled?.then(() => {
        this.#isBusy = false;
        this.#drain();
      });
    }
  }
}

function isDetach(input: Input): boolean {
  return input.type === "command" && input.key === "d";
}
