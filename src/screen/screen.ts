import { createRequire } from "node:module";
import type { SerializeAddon } from "@xterm/addon-serialize";
import type { Terminal } from "@xterm/headless";
import { limits } from "../protocol/limits.js";

const require = createRequire(import.meta.url);

const longestCue = 500;

export interface Size {
  cols: number;
  rows: number;
}

/** Output that brings a fresh terminal of this size to a screen's state. */
export interface Snapshot extends Size {
  data: string;
}

/** Rows of the screen, both ends included. */
export interface Rows {
  start: number;
  end: number;
}

/** State that xterm.js keeps but does not expose. Its version is pinned for this reason. */
interface Internals {
  buffer: { scrollTop: number; scrollBottom: number };
  coreMouseService: { activeEncoding: string };
  _inputHandler: {
    parse(data: string): void;
    eraseInDisplay(parameters: { params: number[] }): boolean;
    _parser: { reset(): void };
    onRequestRefreshRows(listener: (rows?: Rows) => void): unknown;
  };
  coreService: { isCursorHidden: boolean };
}

/** A terminal emulator with no display: what a program has drawn, and the modes it has set. */
export class Screen {
  readonly terminal: Terminal;
  readonly #internals: Internals;
  readonly #serializer: SerializeAddon;
  #cursorStyle = 0;
  #changed: Rows = { start: 0, end: Infinity };

  constructor(cols: number, rows: number, scrollback: number = limits.scrollbackLines) {
    // Loaded on first use: a service with no agent running has no need of their memory.
    const xterm: typeof import("@xterm/headless") = require("@xterm/headless");
    const serialize: typeof import("@xterm/addon-serialize") = require("@xterm/addon-serialize");
    const unicode: typeof import("@xterm/addon-unicode11") = require("@xterm/addon-unicode11");

    this.terminal = new xterm.Terminal({
      cols,
      rows,
      scrollback,
      allowProposedApi: true,
      logLevel: "off",
    });
    this.#internals = (this.terminal as unknown as { _core: Internals })._core;
    this.#serializer = new serialize.SerializeAddon();
    this.terminal.loadAddon(this.#serializer);
    // The default tables predate emoji being two cells wide.
    this.terminal.loadAddon(new unicode.Unicode11Addon());
    this.terminal.unicode.activeVersion = "11";
    this.#internals._inputHandler.onRequestRefreshRows(
      ({ start, end } = { start: 0, end: Infinity }) => {
        this.#changed = {
          start: Math.min(start, this.#changed.start),
          end: Math.max(end, this.#changed.end),
        };
      },
    );
    // Erasing up to the very last cell makes xterm.js throw. It means erasing everything.
    this.terminal.parser.registerCsiHandler({ final: "J" }, ([extent]) => {
      const { cursorX, cursorY } = this.terminal.buffer.active;
      const atEnd = cursorX >= this.terminal.cols - 1 && cursorY === this.terminal.rows - 1;
      return extent === 1 && atEnd && this.#internals._inputHandler.eraseInDisplay({ params: [2] });
    });
    this.terminal.parser.registerCsiHandler({ intermediates: " ", final: "q" }, ([style]) => {
      this.#cursorStyle = Number(style ?? 0);
      return false;
    });
  }

  /**
   * Parses at once. A snapshot is then never behind what viewers were sent, and a flooding program
   * is held back by its PTY with nothing queued here.
   */
  write(data: string): void {
    const handler = this.#internals._inputHandler;
    try {
      handler.parse(data);
    } catch (error) {
      // A fault in the emulator may cost some output, and must never cost the other agents.
      console.error(`The terminal emulator failed: ${error}`);
      handler._parser.reset();
    }
  }

  /** Shows the snapshot in place of all that it had, and keeps its own size. */
  load(snapshot: Snapshot): void {
    const { cols, rows } = this.terminal;
    this.terminal.resize(snapshot.cols, snapshot.rows);
    this.terminal.reset();
    this.#cursorStyle = 0;
    this.write(`\x1b[?25h${snapshot.data}`);
    this.terminal.resize(cols, rows);
  }

  /** The rows that output may have changed since the last call. */
  takeChangedRows(): Rows {
    const changed = this.#changed;
    this.#changed = { start: Infinity, end: 0 };
    return changed;
  }

  get cursorHidden(): boolean {
    return this.#internals.coreService.isCursorHidden;
  }

  /** The parameter of DECSCUSR; 0 is the user's default. */
  get cursorStyle(): number {
    return this.#cursorStyle;
  }

  get sgrMouse(): boolean {
    return this.#internals.coreMouseService.activeEncoding === "SGR";
  }

  /** Output that brings a fresh terminal of the same size to this state. */
  snapshot(scrollback = 0): string {
    const { scrollTop, scrollBottom } = this.#internals.buffer;
    const { cursorX, cursorY } = this.terminal.buffer.active;
    // The serializer leaves out all that follows it here.
    let data = this.#serializer.serialize({ scrollback });
    if (scrollTop > 0 || scrollBottom < this.terminal.rows - 1 || this.terminal.modes.originMode) {
      // Setting a region or origin mode sends the cursor home.
      const row = cursorY - (this.terminal.modes.originMode ? scrollTop : 0);
      data += `\x1b[${scrollTop + 1};${scrollBottom + 1}r\x1b[${row + 1};${cursorX + 1}H`;
    }
    if (this.sgrMouse) data += "\x1b[?1006h";
    if (this.cursorHidden) data += "\x1b[?25l";
    if (this.#cursorStyle !== 0) data += `\x1b[${this.#cursorStyle} q`;
    return data;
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

  /** These rows count from the top of the scrollback. */
  textOf({ start, end }: Rows): string {
    const buffer = this.terminal.buffer.active;
    let text = "";
    for (let row = start; row <= end; row++) {
      const continues = buffer.getLine(row + 1)?.isWrapped ?? false;
      text += (buffer.getLine(row)?.translateToString(true) ?? "") + (continues ? "" : "\n");
    }
    return text;
  }

  dispose(): void {
    this.terminal.dispose();
  }
}
