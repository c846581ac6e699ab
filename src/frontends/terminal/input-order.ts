import type { Input } from "./keys.js";

/** How long a detach waits for the input before it. */
const patienceMs = 1000;

/**
 * Keeps input behind the command before it, since keys that follow a switch are meant for another
 * agent. While there is no service, a command waits for the next.
 */
export class InputOrder {
  readonly #waiting: Input[] = [];
  #isBusy = false;
  #isAway = false;

  constructor(
    /** Returns a promise if later input has to wait for it. That never rejects. */
    private readonly handle: (input: Input) => Promise<unknown> | undefined,
    private readonly detach: () => void,
  ) {}

  get isEmpty(): boolean {
    return this.#waiting.length === 0;
  }

  push(input: Input): void {
    if (isDetach(input)) setTimeout(this.detach, patienceMs).unref();
    this.#waiting.push(input);
    this.#drain();
  }

  setAway(isAway: boolean): void {
    this.#isAway = isAway;
    this.#drain();
  }

  #drain(): void {
    for (let [next] = this.#waiting; next && !this.#isBusy; [next] = this.#waiting) {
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
