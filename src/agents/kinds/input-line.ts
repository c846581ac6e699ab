import type { IBufferCell, IBufferLine } from "@xterm/headless";
import type { Screen } from "../../screen/screen.js";

export interface InputLine {
  /** The row with its placeholder left out. */
  typed: string;
  hasPlaceholder: boolean;
}

const isFaint = (cell: IBufferCell | undefined): boolean =>
  Boolean(cell?.getChars().trim() && (cell.isDim() || cell.isItalic()));

function read(line: IBufferLine | undefined): InputLine {
  const cells = Array.from({ length: line?.length ?? 0 }, (_, column) => line?.getCell(column));
  // A drawn cursor covers the placeholder's first letter.
  const isPlaceholder = (cell: IBufferCell | undefined, column: number): boolean =>
    isFaint(cell) ||
    Boolean(cell?.isInverse() && cells.slice(column + 1, column + 3).some(isFaint));
  const shown = cells.filter((cell, column) => !isPlaceholder(cell, column));
  return {
    typed: shown
      .map((cell) => cell?.getChars())
      .join("")
      .trim(),
    hasPlaceholder: shown.length < cells.length,
  };
}

/** The row that the terminal's own cursor is showing on. */
export function cursorLine(screen: Screen): InputLine | null {
  const buffer = screen.terminal.buffer.active;
  return screen.cursorHidden ? null : read(buffer.getLine(buffer.baseY + buffer.cursorY));
}

/** The row between the screen's last two horizontal rules, if they hold just one. */
export function ruledLine(screen: Screen): InputLine | null {
  const buffer = screen.terminal.buffer.active;
  const isRule = (row: number): boolean =>
    buffer.getLine(row)?.translateToString(true).startsWith("──") ?? false;
  for (let row = buffer.length - 1; row >= buffer.baseY + 2; row--) {
    if (isRule(row)) return isRule(row - 2) ? read(buffer.getLine(row - 1)) : null;
  }
  return null;
}
