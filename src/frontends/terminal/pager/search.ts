import { caret } from "../bar.js";
import type { Document, Span } from "./document.js";

/** What is looked for in the pager. Text with no capital in it matches either case. */
export class Search {
  query = "";
  isTyping = true;
  match: Span | null = null;

  constructor(
    private readonly document: Document,
    readonly backwards: boolean,
    /** Where the view and its cursor were when it began. */
    readonly origin: { top: number; cursor: number },
  ) {}

  get notice(): string {
    const text = `${this.backwards ? "?" : "/"}${this.query}${this.isTyping ? caret : ""}`;
    return this.match || this.query === "" ? text : `${text} · not found`;
  }

  /** Goes to the match after a cell or, with `reversed`, the other way. */
  from(cell: number, reversed = false): Span | null {
    const pattern = this.#pattern;
    this.match = pattern && this.document.find(pattern, cell, this.backwards !== reversed);
    return this.match;
  }

  /** All the matches in the lines that these rows are part of. */
  within(top: number, rows: number): Span[] {
    const { document } = this;
    const pattern = this.#pattern;
    const end = Math.min(top + rows, document.rows) * document.cols;
    const matches: Span[][] = [];
    for (let cell = top * document.cols; pattern && cell < end; cell = document.lineAt(cell)[1] + 1)
      matches.push(document.matchesAt(cell, pattern));
    return matches.flat().filter(([from, to]) => to >= top * document.cols && from < end);
  }

  get #pattern(): RegExp | null {
    const { query } = this;
    const literal = query.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    return query === "" ? null : new RegExp(literal, query === query.toLowerCase() ? "giu" : "gu");
  }
}
