import type { TerminalSize } from "../../client/index.js";
import type { Emulator } from "../../screen/emulator.js";
import type { RowOptions } from "../../screen/rows.js";
import type { Screen } from "../../screen/screen.js";
import type { Row } from "./painter.js";

/** What fills one pane. */
export interface Picture {
  rows: Row[];
  cursor: { x: number; y: number; shown: boolean };
}

export const blankRow: Row = { text: "", width: 0, excess: 0, runsOn: false };

/** An emulator's row for a pane of `cols`. Only at its own width does a line wrap where it did there. */
export function rowOf(emulator: Emulator, row: number, options: RowOptions): Row {
  if (row >= emulator.internals.buffer.lines.length) return blankRow;
  const { cols } = emulator.terminal;
  const drawn = emulator.row(row, { ...options, cols: Math.min(cols, options.cols) });
  return { ...drawn, runsOn: cols === options.cols && emulator.runsOn(row) };
}

/** An agent's screen as it is now. It draws only the rows that output has touched. */
export class LivePicture {
  /** The screen's rows that are above the pane. */
  skipped = 0;
  #rows: Row[] = [];
  #drawnFor = "";

  constructor(readonly screen: Screen) {}

  draw({ cols, rows }: TerminalSize): Picture {
    const { emulator, cursorHidden } = this.screen;
    const { x, y, ybase } = emulator.internals.buffer;
    // Another viewer may have made the screen taller than this terminal; keep the cursor in view.
    this.skipped = Math.max(0, y + 1 - rows);
    const top = ybase + this.skipped;
    const { start, end } = emulator.takeChangedRows();
    const drawnFor = `${cols} ${rows} ${top}`;
    if (drawnFor !== this.#drawnFor || this.skipped > 0) this.#rows = [];
    this.#drawnFor = drawnFor;
    for (let row = 0; row < rows; row++) {
      // Whether a row runs on depends on the next.
      const isTouched = row >= start - 1 && row <= end;
      if (isTouched || !this.#rows[row]) this.#rows[row] = rowOf(emulator, top + row, { cols });
    }
    const cursor = { x: Math.min(x, cols - 1), y: y - this.skipped, shown: !cursorHidden };
    return { rows: this.#rows, cursor };
  }
}
