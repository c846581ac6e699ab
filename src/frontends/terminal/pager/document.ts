import type { ResponseOf } from "../../../client/index.js";
import { Emulator } from "../../../screen/emulator.js";

/** Room for lines that wrap many times. */
const mostRows = 100_000;

/** Cells, counted through all rows. Both ends are included. */
export type Span = [from: number, to: number];

/** A still copy of an agent's screen and what has scrolled off it, as text that can be pointed at. */
export class Document {
  readonly emulator: Emulator;
  readonly cols: number;
  readonly rows: number;
  /** The top row of the screen itself. */
  readonly screenTop: number;
  #lines: { row: number; text: string }[] | undefined;

  constructor({ cols, rows, data }: ResponseOf<"terminal.read">) {
    this.emulator = new Emulator(cols, rows, mostRows);
    this.emulator.write(data);
    const { baseY, length } = this.emulator.terminal.buffer.active;
    [this.cols, this.rows, this.screenTop] = [cols, length, baseY];
  }

  rowOf(cell: number): number {
    return Math.floor(cell / this.cols);
  }

  /** All the rows of the line that a cell is in. */
  lineAt(cell: number): Span {
    let [first, last] = [this.rowOf(cell), this.rowOf(cell)];
    while (first > 0 && this.emulator.runsOn(first - 1)) first--;
    while (this.emulator.runsOn(last)) last++;
    return [first * this.cols, (last + 1) * this.cols - 1];
  }

  /** Paths and URLs are one word. */
  wordAt(cell: number): Span {
    const words = this.matchesAt(cell, /[^\s"'`<>()[\]{}│]+/gu);
    return words.find(([from, to]) => from <= cell && cell <= to) ?? [cell, cell];
  }

  /** Those in the line that a cell is in. */
  matchesAt(cell: number, pattern: RegExp): Span[] {
    const [from, to] = this.lineAt(cell);
    const { active } = this.emulator.terminal.buffer;
    /** For each code unit of the text, its character's first and last cell. */
    const places: Span[] = [];
    let text = "";
    for (let row = this.rowOf(from); row <= this.rowOf(to); row++) {
      const line = active.getLine(row);
      const isLast = row === this.rowOf(to);
      for (let x = 0; x < this.cols; x++) {
        const one = line?.getCell(x);
        const isFiller = !isLast && x === this.cols - 1 && one?.getChars() === "";
        if (!one || one.getWidth() === 0 || isFiller) continue;
        const at = row * this.cols + x;
        text += one.getChars() || " ";
        while (places.length < text.length) places.push([at, at + one.getWidth() - 1]);
      }
    }
    return [...text.matchAll(pattern)].map(({ index, 0: found }) => [
      places[index]?.[0] ?? from,
      places[index + found.length - 1]?.[1] ?? to,
    ]);
  }

  /** The first match after a cell, or the last before it. It goes round at the end. */
  find(pattern: RegExp, cell: number, backwards: boolean): Span | null {
    const lines = this.#allLines().filter(({ text }) => text.search(pattern) >= 0);
    const [lineStart] = this.lineAt(cell);
    const inOrder = backwards ? lines.toReversed() : lines;
    const isAhead = (at: number, of: number): boolean => (backwards ? at < of : at > of);
    const matchesOf = (row: number): Span[] => {
      const matches = this.matchesAt(row * this.cols, pattern);
      return backwards ? matches.reverse() : matches;
    };
    const here = matchesOf(this.rowOf(lineStart)).find(([from]) => isAhead(from, cell));
    const next = inOrder.find(({ row }) => isAhead(row * this.cols, lineStart)) ?? inOrder[0];
    return here ?? (next && matchesOf(next.row)[0]) ?? null;
  }

  /** A wrapped line stays one, and none ends in spaces. */
  textOf([from, to]: Span): string {
    const { active } = this.emulator.terminal.buffer;
    let text = "";
    for (let row = this.rowOf(from); row <= this.rowOf(to); row++) {
      const line = active.getLine(row);
      const start = Math.max(0, from - row * this.cols);
      // A selection may begin on the second half of a wide character.
      const first = start - (line?.getCell(start)?.getWidth() === 0 ? 1 : 0);
      const part = line?.translateToString(
        true,
        first,
        Math.min(this.cols, to + 1 - row * this.cols),
      );
      text += this.emulator.runsOn(row) ? (part ?? "") : `${part?.trimEnd() ?? ""}\n`;
    }
    return text.replace(/\n+$/, "");
  }

  #allLines(): { row: number; text: string }[] {
    if (this.#lines) return this.#lines;
    const { active } = this.emulator.terminal.buffer;
    const lines: { row: number; text: string }[] = [];
    for (let row = 0; row < this.rows; row++) {
      const text = active.getLine(row)?.translateToString(true) ?? "";
      const last = lines.at(-1);
      if (last && this.emulator.runsOn(row - 1)) last.text += text;
      else lines.push({ row, text });
    }
    this.#lines = lines;
    return lines;
  }
}
