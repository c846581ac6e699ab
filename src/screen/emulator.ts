import { createRequire } from "node:module";
import type { Terminal } from "@xterm/headless";
import { cell, type Internals, type LinkTable, type Rows } from "./internals.js";
import { linkTable } from "./links.js";
import { type DrawnRow, drawRow, type RowOptions, rowWithBreak, runsOn } from "./rows.js";
import type { Scrollback } from "./scrollback.js";
import { useWidths } from "./widths.js";
import { Wishes } from "./wishes.js";

const require = createRequire(import.meta.url);

/** One xterm.js terminal, with its faults mended and what it does not keep. */
export class Emulator {
  readonly terminal: Terminal;
  readonly internals: Internals;
  readonly links: LinkTable = linkTable();
  readonly wishes: Wishes;
  #changed: Rows = { start: 0, end: Infinity };

  /** It keeps `keptRows` above the screen. Those that leave at the top go to `scrollback`. */
  constructor(
    cols: number,
    rows: number,
    private readonly keptRows: number,
    private readonly scrollback?: Scrollback,
  ) {
    // Loaded on first use: a service with no agent running has no need of its memory.
    const xterm: typeof import("@xterm/headless") = require("@xterm/headless");
    this.terminal = new xterm.Terminal({
      cols,
      rows,
      scrollback: keptRows,
      allowProposedApi: true,
      logLevel: "off",
      windowOptions: { getWinSizeChars: true, pushTitle: true, popTitle: true },
    });
    this.internals = (this.terminal as unknown as { _core: Internals })._core;
    this.wishes = new Wishes(this.terminal);
    useWidths(this.terminal);
    Object.assign(this.internals._oscLinkService, this.links);
    this.internals._inputHandler.onRequestRefreshRows(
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
      return extent === 1 && atEnd && this.#erase(2);
    });
    this.#keepDisputedEmoji();
    if (scrollback) this.#feed(scrollback);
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

  resize(cols: number, rows: number): void {
    const { terminal, keptRows } = this;
    if (cols === terminal.cols && rows === terminal.rows) return;
    const { normal, alt } = this.internals.buffers;
    // Or the rows that a smaller screen pushes out would be dropped unseen.
    terminal.options.scrollback = normal.lines.length * Math.ceil(terminal.cols / (cols - 1));
    terminal.resize(cols, rows);
    this.#keep(normal.lines.length - rows - keptRows);
    terminal.options.scrollback = keptRows;
    // xterm.js leaves their ends beyond the edge, where they would still be read as text.
    for (let row = 0; row < alt.lines.length; row++)
      alt.lines.get(row).resize(cols, alt.getNullCell());
  }

  /** Moves all up to the cursor, which is at the bottom, to the scrollback, and starts at the top. */
  giveUpRows(): void {
    const { buffer } = this.internals;
    const last = buffer.ybase + buffer.y;
    this.#keep(last);
    this.scrollback?.add(buffer.x > 0 ? this.row(last, this.terminal).text : "");
    this.#erase(2);
    this.#erase(3);
    this.write("\x1b[H");
  }

  /** The rows that output may have changed since the last call. */
  takeChangedRows(): Rows {
    const changed = this.#changed;
    this.#changed = { start: Infinity, end: 0 };
    return changed;
  }

  /** Here and below, rows count from the top of those that it keeps. */
  row(row: number, options: RowOptions): DrawnRow {
    return drawRow(this.internals.buffer.lines.get(row), this.links, options);
  }

  runsOn(row: number): boolean {
    return runsOn(this.internals.buffer, row, this.terminal.cols);
  }

  /** Wrapped lines are joined. */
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

  #erase(extent: number): boolean {
    return this.internals._inputHandler.eraseInDisplay({ params: [extent] });
  }

  /** Gives the scrollback its first `count` rows. */
  #keep(count: number): void {
    const { normal } = this.internals.buffers;
    for (let row = 0; row < count; row++)
      this.scrollback?.add(rowWithBreak(normal, row, this.links, this.terminal.cols));
  }

  #feed(scrollback: Scrollback): void {
    const { internals, terminal } = this;
    const service = internals._bufferService;
    const scroll = service.scroll.bind(service);
    const isNormal = (): boolean => internals.buffer === internals.buffers.normal;
    service.scroll = (...details) => {
      const { scrollTop, lines } = internals.buffer;
      if (scrollTop === 0 && lines.isFull && isNormal()) this.#keep(1);
      scroll(...details);
    };
    terminal.parser.registerCsiHandler({ final: "J" }, ([extent]) => {
      if (extent === 3 && isNormal()) scrollback.clear();
      return false;
    });
    terminal.parser.registerEscHandler({ final: "c" }, () => {
      scrollback.clear();
      return false;
    });
  }

  /**
   * A program that gives ❤️ one cell goes on in what is here its second, which would erase it. So it
   * shrinks instead.
   */
  #keepDisputedEmoji(): void {
    const { internals } = this;
    const handler = internals._inputHandler;
    const print = handler.print.bind(handler);
    const one = 1 << cell.widthShift;
    handler.print = (data, start, end) => {
      const { x, y, ybase, lines } = internals.buffer;
      const { _data: cells, _combined: combined } = lines.get(ybase + y);
      const before = cells[3 * x - 3] ?? 0;
      const isWideCluster = before >> cell.widthShift === 2 && before & cell.isCombined;
      if (isWideCluster && combined[x - 1]?.[1] === "\ufe0f") cells[3 * x - 3] = before - one;
      print(data, start, end);
    };
  }
}
