import type { TerminalSize } from "../../../client/index.js";
import { counted } from "../../../protocol/words.js";
import { edited, isCancel, isDown, isUp, type Modal, type Outcome } from "../modal.js";
import { type Picture, rowOf } from "../picture.js";
import type { Document, Span } from "./document.js";
import { Search } from "./search.js";

export type Unit = "cell" | "word" | "line";

/** With or without Shift. */
const pageKeys: Record<string, number> = { "\x1b[5": -1, "\x1b[6": 1 };

/**
 * Looks back through an agent's output, searches it and copies from it. While the user is only
 * browsing, as after the wheel, it behaves as a terminal's own scrollback does: typing ends it.
 */
export class Pager implements Modal {
  readonly cover: NonNullable<Modal["cover"]>;
  #top: number;
  #cursor: number;
  #selection: { anchor: number; unit: Unit } | null = null;
  #search: Search | null = null;

  constructor(
    agentId: string,
    private readonly document: Document,
    private height: number,
    private isBrowsing: boolean,
    private readonly copy: (text: string) => void,
  ) {
    this.cover = { agentId, draw: (size) => this.#draw(size) };
    this.#top = this.#lowest;
    this.#cursor = (this.#top + document.emulator.terminal.buffer.active.cursorY) * document.cols;
    this.scroll(0);
  }

  get notice(): string {
    if (this.#search?.isTyping) return this.#search.notice;
    const back = this.#lowest - this.#top;
    const place = `${counted(back, "line")} back`;
    if (this.isBrowsing) return `${place} · / search · q or typing returns`;
    if (this.#selection) return `${place} · y copies · Esc cancels`;
    const keys = this.#search ? `${this.#search.notice} · n N next` : "/ ? search";
    return `${place} · ${keys} · v V select · q returns`;
  }

  /** It shows nothing that the screen itself does not. */
  get isSpent(): boolean {
    return this.isBrowsing && this.#top === this.#lowest;
  }

  scroll(rows: number): void {
    const { cols } = this.document;
    this.#top = Math.max(0, Math.min(this.#lowest, this.#top + rows));
    const row = Math.max(this.#top, Math.min(this.#top + this.height - 1, this.#row));
    // A selection that the mouse has made stays as it is.
    if (!this.#selection || !this.isBrowsing) this.#cursor = row * cols + (this.#cursor % cols);
  }

  page(pages: number): void {
    this.scroll(Math.trunc(pages * Math.max(1, this.height - 1)));
  }

  /** `x` and `y` are in its pane, or beyond the edge of it. With a `unit`, a selection begins there. */
  point(x: number, y: number, unit?: Unit): void {
    const { cols } = this.document;
    // The top row has nothing above it to drag into.
    if (!unit && (y <= 0 || y >= this.height) && this.#row !== this.#anchorRow)
      this.scroll(y <= 0 ? -1 : 1);
    const row = this.#top + Math.max(0, Math.min(this.height - 1, y));
    this.#moveTo(row * cols + Math.max(0, Math.min(cols - 1, x)));
    if (unit) this.#selection = { anchor: this.#cursor, unit };
  }

  /** The button has come up. A mere click selects nothing. */
  release(): void {
    const isClick = this.#selection?.unit === "cell" && this.#selection.anchor === this.#cursor;
    if (isClick) this.#selection = null;
    else if (this.#selected) this.copy(this.document.textOf(this.#selected));
  }

  press(key: string): Outcome {
    if (this.#search?.isTyping) return this.#editSearch(this.#search, key);
    const pages = key.endsWith("~") ? pageKeys[key.slice(0, 3)] : undefined;
    const rows = isUp(key) ? -1 : isDown(key) ? 1 : 0;
    if (key === "/" || (key === "?" && !this.isBrowsing)) {
      const origin = { top: this.#top, cursor: this.#cursor };
      if (this.isBrowsing) this.#selection = null;
      [this.#search, this.isBrowsing] = [new Search(this.document, key === "?", origin), false];
    } else if (pages) this.page(pages);
    else if (rows && (this.isBrowsing || !this.#selection)) this.scroll(rows);
    else if (rows) this.#moveTo(this.#cursor + rows * this.document.cols);
    else if (key === "\x1b" && this.#selection && !this.isBrowsing) this.#selection = null;
    else if (key === "q" || isCancel(key)) return "ends";
    // An Enter could answer a question that the user has not seen.
    else if (this.isBrowsing) return key === "\r" ? "ends" : "passes";
    else return this.#command(key);
    return this.isSpent ? "ends" : "stays";
  }

  paste(text: string): Outcome {
    if (this.#search?.isTyping) return this.#editSearch(this.#search, text.replace(/\p{Cc}/gu, ""));
    return this.isBrowsing ? "passes" : "stays";
  }

  /** The rest of a query must not reach the agent that has come into view. */
  displaced(): Modal | null {
    if (!this.#search?.isTyping) return null;
    return {
      notice: "A switch has ended your search · Enter or Esc returns",
      press: (key) => (key === "\r" || isCancel(key) ? "ends" : "stays"),
    };
  }

  get #lowest(): number {
    const { screenTop, emulator } = this.document;
    return screenTop + Math.max(0, emulator.terminal.buffer.active.cursorY + 1 - this.height);
  }

  get #row(): number {
    return this.document.rowOf(this.#cursor);
  }

  get #anchorRow(): number {
    return this.document.rowOf(this.#selection?.anchor ?? this.#cursor);
  }

  get #selected(): Span | null {
    if (!this.#selection) return null;
    const { document } = this;
    const { anchor, unit } = this.#selection;
    const around = (cell: number): Span =>
      unit === "line"
        ? document.lineAt(cell)
        : unit === "word"
          ? document.wordAt(cell)
          : [cell, cell];
    const ends = [...around(anchor), ...around(this.#cursor)];
    return [Math.min(...ends), Math.max(...ends)];
  }

  #command(key: string): Outcome {
    const { document } = this;
    const { cols } = document;
    const cursor = this.#cursor;
    const words = (): Span[] => document.matchesAt(cursor, /\S+/gu);
    switch (key.replace("\x1bO", "\x1b[")) {
      case "y":
      case "\r":
        if (this.#selected || key === "y")
          this.copy(document.textOf(this.#selected ?? document.lineAt(cursor)));
        return "ends";
      case "v":
      case " ":
      case "V":
        this.#selection = { anchor: cursor, unit: key === "V" ? "line" : "cell" };
        return "stays";
      case "n":
      case "N":
        return this.#showMatch(this.#search?.from(cursor, key === "N"));
      case "\x02":
      case "\x06":
      case "\x15":
      case "\x04":
        this.page({ "\x02": -1, "\x06": 1, "\x15": -0.5, "\x04": 0.5 }[key] ?? 0);
        return "stays";
      case "h":
      case "\x1b[D":
        return this.#moveTo(cursor - 1);
      case "l":
      case "\x1b[C":
        return this.#moveTo(cursor + 1);
      case "k":
        return this.#moveTo(cursor < cols ? cursor : cursor - cols);
      case "j":
        return this.#moveTo(cursor + cols);
      case "w":
        return this.#moveTo(
          words().find(([from]) => from > cursor)?.[0] ?? document.lineAt(cursor)[1] + 1,
        );
      case "e":
        return this.#moveTo(words().find(([, to]) => to > cursor)?.[1] ?? cursor);
      case "b":
        return this.#moveTo(words().findLast(([from]) => from < cursor)?.[0] ?? cursor - 1);
      case "0":
        return this.#moveTo(document.lineAt(cursor)[0]);
      case "$":
        return this.#moveTo(words().at(-1)?.[1] ?? cursor);
      case "g":
      case "\x1b[H":
      case "\x1b[1~":
        return this.#moveTo(0);
      case "G":
      case "\x1b[F":
      case "\x1b[4~":
        return this.#moveTo(Number.POSITIVE_INFINITY);
      default:
        return "stays";
    }
  }

  #editSearch(search: Search, key: string): Outcome {
    if (key !== "\r") {
      ({ top: this.#top, cursor: this.#cursor } = search.origin);
      search.query = isCancel(key) ? "" : edited(search.query, key);
      this.#showMatch(search.from(this.#cursor));
    }
    search.isTyping = key !== "\r" && !isCancel(key);
    if (!search.isTyping && search.query === "") this.#search = null;
    return "stays";
  }

  /** One that is out of view comes to the middle. */
  #showMatch(match: Span | null | undefined): Outcome {
    if (!match) return "stays";
    const row = this.document.rowOf(match[0]);
    if (row < this.#top || row >= this.#top + this.height)
      this.scroll(row - Math.floor(this.height / 2) - this.#top);
    return this.#moveTo(match[0]);
  }

  /** The view follows the cursor. */
  #moveTo(cell: number): Outcome {
    const { cols, rows } = this.document;
    this.#cursor = Math.max(
      0,
      Math.min(Math.min(rows, this.#lowest + this.height) * cols - 1, cell),
    );
    this.#top = Math.max(this.#row - this.height + 1, Math.min(this.#top, this.#row));
    return "stays";
  }

  #draw({ cols, rows }: TerminalSize): Picture {
    const { document } = this;
    if (rows !== this.height) {
      this.height = rows;
      this.scroll(0);
    }
    const selected = this.#selected;
    const marks = selected ? [selected] : (this.#search?.within(this.#top, rows) ?? []);
    const drawn = Array.from({ length: rows }, (_, y) => {
      const start = (this.#top + y) * document.cols;
      const own = marks.filter(([from, to]) => to >= start && from < start + document.cols);
      const isMarked = (x: number): boolean =>
        own.some(([from, to]) => from <= start + x && start + x <= to);
      return rowOf(document.emulator, this.#top + y, { cols, isMarked });
    });
    const [x, y] = [Math.min(this.#cursor % document.cols, cols - 1), this.#row - this.#top];
    return { rows: drawn, cursor: { x, y: Math.max(0, y), shown: !this.isBrowsing } };
  }
}
