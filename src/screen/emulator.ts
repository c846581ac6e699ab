import { createRequire } from "node:module";
import type { SerializeAddon } from "@xterm/addon-serialize";
import type { Terminal } from "@xterm/headless";

const require = createRequire(import.meta.url);

/** Rows of the screen, both ends included. */
export interface Rows {
  start: number;
  end: number;
}

interface Line {
  clone(): Line;
}

/** State that xterm.js keeps but does not expose. Its version is pinned for this reason. */
interface Internals {
  buffer: { scrollTop: number; scrollBottom: number; savedX: number; savedY: number };
  buffers: {
    normal: { lines: { length: number; get(row: number): Line; push(line: Line): void } };
  };
  coreMouseService: { activeEncoding: string };
  _inputHandler: {
    parse(data: string): void;
    eraseInDisplay(parameters: { params: number[] }): boolean;
    _parser: { reset(): void };
    onRequestRefreshRows(listener: (rows?: Rows) => void): unknown;
  };
  coreService: { isCursorHidden: boolean };
}

/** One xterm.js terminal, with its faults mended and what it does not keep. */
export class Emulator {
  readonly terminal: Terminal;
  readonly internals: Internals;
  readonly serializer: SerializeAddon;
  cursorStyle = 0;
  changed: Rows = { start: 0, end: Infinity };

  constructor(cols: number, rows: number, scrollback: number) {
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
    this.internals = (this.terminal as unknown as { _core: Internals })._core;
    this.serializer = new serialize.SerializeAddon();
    this.terminal.loadAddon(this.serializer);
    // The default tables predate emoji being two cells wide.
    this.terminal.loadAddon(new unicode.Unicode11Addon());
    this.terminal.unicode.activeVersion = "11";
    this.internals._inputHandler.onRequestRefreshRows(
      ({ start, end } = { start: 0, end: Infinity }) => {
        this.changed = {
          start: Math.min(start, this.changed.start),
          end: Math.max(end, this.changed.end),
        };
      },
    );
    // Erasing up to the very last cell makes xterm.js throw. It means erasing everything.
    this.terminal.parser.registerCsiHandler({ final: "J" }, ([extent]) => {
      const { cursorX, cursorY } = this.terminal.buffer.active;
      const atEnd = cursorX >= this.terminal.cols - 1 && cursorY === this.terminal.rows - 1;
      return extent === 1 && atEnd && this.internals._inputHandler.eraseInDisplay({ params: [2] });
    });
    this.terminal.parser.registerCsiHandler({ intermediates: " ", final: "q" }, ([style]) => {
      this.cursorStyle = Number(style ?? 0);
      return false;
    });
  }

  write(data: string): void {
    const handler = this.internals._inputHandler;
    try {
      handler.parse(data);
    } catch (error) {
      // A fault in the emulator may cost some output, and must never cost the other agents.
      console.error(`The terminal emulator failed: ${error}`);
      handler._parser.reset();
    }
  }

  /** These rows count from the top of the scrollback. Wrapped lines are joined. */
  textOf({ start, end }: Rows): string {
    const buffer = this.terminal.buffer.active;
    const parts: string[] = [];
    for (let row = start; row <= end; row++) {
      const continues = buffer.getLine(row + 1)?.isWrapped ?? false;
      parts.push(buffer.getLine(row)?.translateToString(true) ?? "", continues ? "" : "\n");
    }
    // A row is a chain of single characters until it is joined, and collecting those is slow.
    return parts.join("");
  }

  /** The normal buffer's lines from `start` on, to be read at leisure. Copying is quick. */
  copyLines(start: number): Emulator {
    const { lines } = this.internals.buffers.normal;
    const copy = new Emulator(this.terminal.cols, this.terminal.rows, lines.length);
    const copied = copy.internals.buffers.normal.lines;
    copied.length = 0;
    for (let row = start; row < lines.length; row++) copied.push(lines.get(row).clone());
    return copy;
  }
}
