import { writeSync } from "node:fs";

const longestRetryMs = 50;

/**
 * Writes to a PTY for as long as it is open. node-pty writes from another thread and keeps its queue
 * past the close, when the descriptor's number may be another agent's terminal, or a file.
 */
export class PtyInput {
  readonly #waiting: Uint8Array[] = [];
  #retryMs = 1;

  /** `fd` does not block. */
  constructor(
    private readonly fd: number,
    readonly isOpen: () => boolean,
  ) {}

  write(data: Uint8Array): void {
    if (this.#waiting.push(data) === 1) this.#flush();
  }

  #flush(): void {
    const [next] = this.#waiting;
    if (!next || !this.isOpen()) {
      this.#waiting.length = 0;
      return;
    }
    try {
      const written = writeSync(this.fd, next);
      this.#retryMs = 1;
      if (written < next.length) this.#waiting[0] = next.subarray(written);
      else this.#waiting.shift();
      if (this.#waiting.length > 0) setImmediate(() => this.#flush());
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") {
        // The program has gone, and its exit is about to be reported.
        this.#waiting.length = 0;
        return;
      }
      setTimeout(() => this.#flush(), this.#retryMs);
      this.#retryMs = Math.min(2 * this.#retryMs, longestRetryMs);
    }
  }
}
