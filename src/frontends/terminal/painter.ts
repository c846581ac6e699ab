import type { TerminalSize } from "../../client/index.js";
import type { DrawnRow } from "../../screen/rows.js";
import { widthOf } from "../../screen/widths.js";

export interface Row extends DrawnRow {
  /** The next row is the rest of its line. */
  runsOn: boolean;
}

export interface Frame {
  /** All but the last of the terminal's. */
  rows: Row[];
  status: string;
  /** `echoes` if it is an agent's own, and that agent has the terminal's whole width. */
  cursor: { x: number; y: number; shown: boolean; echoes: boolean };
}

const spacing = /[^\p{C}\p{M}]/u;

/**
 * Draws frames on the real terminal by rewriting the lines that changed. A line is written from its
 * start to its end, with no move of the cursor. The terminal then wraps it itself, so it copies as
 * one, and no character is lost to a width that the terminal knows better.
 */
export class Painter {
  #rows: (Row | undefined)[] = [];
  #status = "";
  #cursor: Frame["cursor"] | null = null;
  #mayEcho = false;
  #echoed = "";

  /**
   * Whether this output is one character that may be written as it is. A paint must follow, and
   * mends the row if that was not exact.
   */
  echoes(output: string): boolean {
    const isEcho = this.#mayEcho && output.length === 1 && spacing.test(output);
    this.#mayEcho = false;
    if (isEcho) this.#echoed = output;
    return isEcho;
  }

  /** After a resize, what the terminal shows is unknown. */
  forget(): void {
    [this.#rows, this.#status, this.#cursor, this.#mayEcho] = [[], "", null, false];
  }

  paint({ rows, status, cursor }: Frame, { cols }: TerminalSize): string {
    this.#noteEcho();
    const before = this.#rows;
    const isNew = (y: number): boolean =>
      rows[y]?.text !== before[y]?.text ||
      rows[y]?.runsOn !== before[y]?.runsOn ||
      rows[y - 1]?.runsOn !== before[y - 1]?.runsOn;
    let [erasing, writing] = ["", ""];
    let isSpiltOn = false;
    for (let first = 0, end = 1; first < rows.length; first = end++) {
      let isDue: boolean = isSpiltOn || isNew(first);
      for (; end < rows.length && rows[end - 1]?.runsOn; end++) isDue ||= isNew(end);
      isSpiltOn = isDue && [rows, before].some((all) => maySpill(all.slice(first, end), cols));
      if (!isDue) continue;
      const line = rows.slice(first, end);
      erasing += line.map((_, at) => `\x1b[${first + at + 1}H\x1b[K`).join("");
      const text = line.map((row) => row.text).join("");
      if (text !== "") writing += `\x1b[${first + 1}H${text}`;
    }
    // With no wrap, since one in the last row would scroll all the others.
    if (status !== this.#status || isSpiltOn)
      writing += `\x1b[${rows.length + 1}H\x1b[K\x1b[?7l${status}\x1b[0m\x1b[?7h`;

    const last = this.#cursor;
    const hasMoved = cursor.x !== last?.x || cursor.y !== last.y || cursor.shown !== last.shown;
    [this.#rows, this.#status, this.#cursor] = [[...rows], status, { ...cursor }];
    this.#mayEcho = cursor.shown && cursor.echoes && cols - cursor.x > 2;
    if (erasing + writing === "" && !hasMoved) return "";
    const placing = `\x1b[${cursor.y + 1};${cursor.x + 1}H${cursor.shown ? "\x1b[?25h" : ""}`;
    return `\x1b[?25l${erasing}${writing}${placing}`;
  }

  #noteEcho(): void {
    const [echoed, cursor] = [this.#echoed, this.#cursor];
    this.#echoed = "";
    if (echoed === "" || !cursor) return;
    const row = this.#rows[cursor.y];
    const isAtEnd = row?.width === cursor.x && row.excess === 0;
    this.#rows[cursor.y] = isAtEnd ? { ...row, text: row.text + echoed } : undefined;
    cursor.x += widthOf(echoed);
  }
}

/** Whether a terminal with other widths might carry the end of this line into the next row. */
function maySpill(line: (Row | undefined)[], cols: number): boolean {
  const excess = line.reduce((sum, row) => sum + (row?.excess ?? 0), 0);
  return (line.at(-1)?.width ?? 0) + excess > cols;
}
