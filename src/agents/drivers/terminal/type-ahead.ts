import type { StatusSignal } from "../../turns/signals.js";

/** A line that has begun no turn by then went into an earlier one, or was thrown away. */
const graceMs = 2000;

export interface TypeAheadState {
  lines: number;
  busy: boolean;
  changedAt: number;
  dialogAnswered: boolean;
}

/**
 * Counts the lines that wait in the terminal of a program with a status. Such a program says `done`
 * and then reads the next, so a prompt sent in between would get that line's reply, or its dialog.
 */
export class TypeAhead {
  constructor(
    readonly state: TypeAheadState = { lines: 0, busy: false, changedAt: 0, dialogAnswered: false },
  ) {}

  /** The program says that it is in a turn. */
  get busy(): boolean {
    return this.state.busy;
  }

  get isEmpty(): boolean {
    return this.state.lines === 0;
  }

  entered(lines: number, now: number): void {
    this.state.lines = this.isPending(now) || this.state.busy ? this.state.lines + lines : lines;
    this.state.changedAt = now;
  }

  /** The first line is the answer. Those after it may come too late for the dialog. */
  enteredInDialog(lines: number, now: number): void {
    this.entered(this.state.dialogAnswered ? lines : lines - 1, now);
    this.state.dialogAnswered = true;
  }

  follow({ state, id }: StatusSignal, now: number): void {
    if (state === "blocked") this.state.dialogAnswered = false;
    if (id !== "") return;
    // A dialog that was interrupted leaves its answer to be read as a prompt.
    if (state === "idle" && this.state.dialogAnswered) this.state.lines += 1;
    this.state.dialogAnswered = false;
    const busy = state === "working" || state === "blocked";
    if (busy && !this.state.busy) this.state.lines = Math.max(0, this.state.lines - 1);
    this.state.busy = busy;
    this.state.changedAt = now;
  }

  isPending(now: number): boolean {
    return this.state.lines > 0 && now - this.state.changedAt < graceMs;
  }
}
