import type { StatusSignal } from "../../turns/turn-machine.js";

/** A line that has begun no turn by then went into an earlier one, or was thrown away. */
const graceMs = 2000;

/**
 * Counts the lines that wait in the terminal of a program with a status. Such a program says `done`
 * and then reads the next, so a prompt sent in between would get that line's reply, or its dialog.
 */
export class TypeAhead {
  #lines = 0;
  #busy = false;
  #changedAt = 0;
  #dialogAnswered = false;

  /** The program says that it is in a turn. */
  get busy(): boolean {
    return this.#busy;
  }

  get isEmpty(): boolean {
    return this.#lines === 0;
  }

  entered(lines: number, now: number): void {
    this.#lines = this.isPending(now) || this.#busy ? this.#lines + lines : lines;
    this.#changedAt = now;
  }

  /** The first line is the answer. Those after it may come too late for the dialog. */
  enteredInDialog(lines: number, now: number): void {
    this.entered(this.#dialogAnswered ? lines : lines - 1, now);
    this.#dialogAnswered = true;
  }

  follow({ state, id }: StatusSignal, now: number): void {
    if (state === "blocked") this.#dialogAnswered = false;
    if (id !== "") return;
    const busy = state === "working" || state === "blocked";
    if (busy && !this.#busy) this.#lines = Math.max(0, this.#lines - 1);
    this.#busy = busy;
    this.#changedAt = now;
  }

  isPending(now: number): boolean {
    return this.#lines > 0 && now - this.#changedAt < graceMs;
  }
}
