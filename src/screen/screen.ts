import type { IModes, Terminal } from "@xterm/headless";
import { pace } from "../platform/slices.js";
import type { Alert } from "../protocol/frames.js";
import { limits } from "../protocol/limits.js";
import { followAlerts } from "./alerts.js";
import { Emulator } from "./emulator.js";
import { Flood } from "./flood.js";
import { writeInSlices } from "./in-slices.js";
import { plainText, Scrollback } from "./scrollback.js";
import { snapshotOf } from "./snapshot.js";
import type { Wishes } from "./wishes.js";

const longestCue = 500;
/** The rows above the screen that stay cells, for a window that grows to take back. */
const nearRows = 100;
const sliceChars = 128 * 1024;

export interface Size {
  cols: number;
  rows: number;
}

/** Output that brings a fresh terminal of this size to a screen's state. */
export interface Snapshot extends Size {
  data: string;
}

interface Contents {
  emulator: Emulator;
  scrollback: Scrollback;
  flood: Flood;
}

/** A terminal emulator with no display: what a program has drawn, and the modes it has set. */
export class Screen {
  onAlert: (alert: Alert) => void = () => {};
  #contents: Contents;
  #deferred = "";

  constructor(
    cols: number,
    rows: number,
    private readonly keptLines: number = limits.scrollbackLines,
  ) {
    this.#contents = this.#create({ cols, rows });
  }

  /** With all that was written so far. It is another one after `load`. */
  get emulator(): Emulator {
    if (this.#deferred !== "") this.write("");
    this.#contents.flood.settle();
    return this.#contents.emulator;
  }

  get terminal(): Terminal {
    return this.emulator.terminal;
  }

  /** Asking for this, the wishes or the cursor's visibility does not have a flood parsed. */
  get modes(): IModes {
    return this.#contents.emulator.terminal.modes;
  }

  get wishes(): Wishes {
    return this.#contents.emulator.wishes;
  }

  get cursorHidden(): boolean {
    return this.#contents.emulator.internals.coreService.isCursorHidden;
  }

  get sgrMouse(): boolean {
    return this.#contents.emulator.internals.coreMouseService.activeEncoding === "SGR";
  }

  /**
   * Whoever looks next sees it. A snapshot is then never behind what viewers were sent, and a
   * flooding program is held back by its PTY with little queued here.
   */
  write(data: string): void {
    const output = this.#deferred + data;
    this.#deferred = "";
    if (output !== "") this.#contents.flood.write(output);
  }

  /** For an echo, whose parsing would hold it up on its way. The next write or look catches up. */
  writeLater(data: string): void {
    this.#deferred += data;
  }

  resize({ cols, rows }: Size): void {
    this.emulator.resize(cols, rows);
  }

  /** Shows the snapshot in place of all that it had, once that is parsed. It keeps its own size. */
  async load(snapshot: Snapshot): Promise<void> {
    const next = this.#create(snapshot);
    await writeInSlices(next.flood, snapshot.data);
    const { terminal } = this.#contents.emulator;
    this.#contents = next;
    this.resize(terminal);
    terminal.dispose();
  }

  /** Output that brings a fresh terminal of the same size to this state, with so many earlier lines. */
  snapshot(lines = 0): string {
    return this.#farLines(lines).join("") + snapshotOf(this.emulator, lines);
  }

  /** The cursor's line up to it, with wrapped rows joined, and the little that follows it. */
  aroundCursor(): { cue: string; behind: string } {
    const { active } = this.terminal.buffer;
    let row = active.baseY + active.cursorY;
    const line = active.getLine(row);
    let cue = line?.translateToString(false, 0, active.cursorX) ?? "";
    for (; row > 0 && active.getLine(row)?.isWrapped && cue.length < longestCue; row--)
      cue = (active.getLine(row - 1)?.translateToString(true) ?? "") + cue;
    const behind = line?.translateToString(false, active.cursorX, active.cursorX + 3).trim() ?? "";
    return { cue, behind };
  }

  /** The screen and so many earlier lines as plain text, with wrapped lines joined. */
  text(lines: number = this.keptLines): string {
    const { far, near } = this.#textParts(lines);
    return (far.map(plainText).join("") + near).trimEnd();
  }

  /** As `text`, of this moment, but read in slices. */
  async textInSlices(lines: number = this.keptLines): Promise<string> {
    const { far, near } = this.#textParts(lines);
    const spend = pace(sliceChars);
    let text = "";
    for (const part of far) {
      text += plainText(part);
      await spend(part.length);
    }
    return (text + near).trimEnd();
  }

  dispose(): void {
    this.#contents.emulator.terminal.dispose();
  }

  #create({ cols, rows }: Size): Contents {
    const scrollback = new Scrollback(this.keptLines);
    const emulator = new Emulator(cols, rows, nearRows, scrollback);
    followAlerts(emulator.terminal, (alert) => this.onAlert(alert));
    return { emulator, scrollback, flood: new Flood(emulator, scrollback) };
  }

  /** Of so many earlier lines, those that the emulator no longer has. */
  #farLines(lines: number): string[] {
    const { normal } = this.terminal.buffer;
    if (lines <= normal.baseY) return [];
    let near = 0;
    for (let row = 1; row <= normal.baseY; row++) if (!normal.getLine(row)?.isWrapped) near++;
    return this.#contents.scrollback.last(lines - near);
  }

  #textParts(lines: number): { far: string[]; near: string } {
    const { type, baseY, length } = this.terminal.buffer.active;
    return {
      far: type === "normal" ? this.#farLines(lines) : [],
      near: this.emulator.textOf({ start: Math.max(0, baseY - lines), end: length - 1 }),
    };
  }
}
