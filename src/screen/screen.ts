import type { Terminal } from "@xterm/headless";
import { limits } from "../protocol/limits.js";
import { Emulator, type Rows } from "./emulator.js";
import { readInSlices, scrollbackInSlices, sliceCells, writeInSlices } from "./in-slices.js";

const longestCue = 500;

export interface Size {
  cols: number;
  rows: number;
}

/** Output that brings a fresh terminal of this size to a screen's state. */
export interface Snapshot extends Size {
  data: string;
}

/** A terminal emulator with no display: what a program has drawn, and the modes it has set. */
export class Screen {
  #emulator: Emulator;

  constructor(
    cols: number,
    rows: number,
    private readonly scrollback: number = limits.scrollbackLines,
  ) {
    this.#emulator = new Emulator(cols, rows, scrollback);
  }

  /** It is another one after `load`. */
  get terminal(): Terminal {
    return this.#emulator.terminal;
  }

  /**
   * Parses at once. A snapshot is then never behind what viewers were sent, and a flooding program
   * is held back by its PTY with nothing queued here.
   */
  write(data: string): void {
    this.#emulator.write(data);
  }

  /** Shows the snapshot in place of all that it had, once that is parsed. It keeps its own size. */
  async load(snapshot: Snapshot): Promise<void> {
    const next = new Emulator(snapshot.cols, snapshot.rows, this.scrollback);
    await writeInSlices(next, snapshot.data);
    next.terminal.resize(this.terminal.cols, this.terminal.rows);
    this.terminal.dispose();
    this.#emulator = next;
  }

  /** The rows that output may have changed since the last call. */
  takeChangedRows(): Rows {
    const changed = this.#emulator.changed;
    this.#emulator.changed = { start: Infinity, end: 0 };
    return changed;
  }

  get cursorHidden(): boolean {
    return this.#emulator.internals.coreService.isCursorHidden;
  }

  /** The parameter of DECSCUSR; 0 is the user's default. */
  get cursorStyle(): number {
    return this.#emulator.cursorStyle;
  }

  get sgrMouse(): boolean {
    return this.#emulator.internals.coreMouseService.activeEncoding === "SGR";
  }

  /** Output that brings a fresh terminal of the same size to this state. */
  snapshot(scrollback = 0): string {
    const { scrollTop, scrollBottom, savedX, savedY } = this.#emulator.internals.buffer;
    const { cursorX, cursorY, baseY } = this.terminal.buffer.active;
    // The switch to the alternate screen saves the colours, which would come back with the shell.
    let data = this.#emulator.serializer
      .serialize({ scrollback })
      .replace("\x1b[?1049h", "\x1b[0m\x1b[?1049h");
    // The serializer leaves out all that follows it here.
    const savedRow = Math.max(0, savedY - baseY);
    if ((savedX > 0 || savedRow > 0) && cursorX < this.terminal.cols)
      data += `\x1b[${savedRow + 1};${savedX + 1}H\x1b7\x1b[${cursorY + 1};${cursorX + 1}H`;
    if (scrollTop > 0 || scrollBottom < this.terminal.rows - 1 || this.terminal.modes.originMode) {
      // Setting a region or origin mode sends the cursor home.
      const row = cursorY - (this.terminal.modes.originMode ? scrollTop : 0);
      data += `\x1b[${scrollTop + 1};${scrollBottom + 1}r\x1b[${row + 1};${cursorX + 1}H`;
    }
    if (this.sgrMouse) data += "\x1b[?1006h";
    if (this.cursorHidden) data += "\x1b[?25l";
    if (this.cursorStyle !== 0) data += `\x1b[${this.cursorStyle} q`;
    return data;
  }

  /**
   * As `snapshot`, of this moment. With much scrollback it is a promise, and is made in slices from
   * a copy. Once `signal` has aborted, it is of no use.
   */
  snapshotInSlices(scrollback: number, signal?: AbortSignal): string | Promise<string> {
    const { cols, buffer } = this.terminal;
    const { baseY } = buffer.normal;
    const wanted = Math.min(scrollback, baseY);
    if (wanted * cols <= sliceCells) return this.snapshot(scrollback);
    // A line that wraps into the screen stays in one piece.
    let near = 0;
    while (buffer.normal.getLine(baseY - near)?.isWrapped && (near + 1) * cols <= sliceCells)
      near++;
    const rest = this.snapshot(near);
    const copy = this.#emulator.copyLines(baseY - wanted);
    return scrollbackInSlices(copy, wanted - near, signal)
      .then((far) => far + rest)
      .finally(() => copy.terminal.dispose());
  }

  /** The cursor's line up to it, with wrapped rows joined, and the little that follows it. */
  aroundCursor(): { cue: string; behind: string } {
    const { active } = this.terminal.buffer;
    let row = active.baseY + active.cursorY;
    const line = active.getLine(row);
    let cue = line?.translateToString(false, 0, active.cursorX) ?? "";
    for (; active.getLine(row)?.isWrapped && cue.length < longestCue; row--)
      cue = (active.getLine(row - 1)?.translateToString(true) ?? "") + cue;
    const behind = line?.translateToString(false, active.cursorX, active.cursorX + 3).trim() ?? "";
    return { cue, behind };
  }

  /** The screen and its scrollback as plain text, with wrapped lines joined. */
  text(): string {
    return this.textOf({ start: 0, end: this.terminal.buffer.active.length - 1 }).trimEnd();
  }

  /** As `text`, of this moment, but read in slices from a copy. */
  async textInSlices(): Promise<string> {
    if (this.terminal.buffer.active.type !== "normal") return this.text();
    const copy = this.#emulator.copyLines(0);
    return readInSlices(copy).finally(() => copy.terminal.dispose());
  }

  /** These rows count from the top of the scrollback. */
  textOf(rows: Rows): string {
    return this.#emulator.textOf(rows);
  }

  dispose(): void {
    this.terminal.dispose();
  }
}
