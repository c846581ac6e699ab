import type { Emulator } from "./emulator.js";
import { type Attributes, cell, type Grid, parserState } from "./internals.js";
import { linkSequence } from "./links.js";
import { drawRow, rowWithBreak } from "./rows.js";
import { hasExtended, styleSequence } from "./style.js";

export const mouseModes = { x10: 9, vt200: 1000, drag: 1002, any: 1003 } as const;

const moveTo = (row: number, column: number): string => `\x1b[${row + 1};${column + 1}H`;
const penOf = (pen: Attributes): string => (pen.fg || pen.bg ? styleSequence(pen) : "");

/** Output that brings a fresh terminal of the same size to this state, with `above` more rows. */
export function snapshotOf(emulator: Emulator, above: number): string {
  const { internals, terminal, wishes, links } = emulator;
  const { buffer, buffers, _inputHandler: handler } = internals;
  const { normal, alt } = buffers;

  let data = rowsOf(emulator, normal, above) + wishes.flagsSequence("normal");
  // The switch to the alternate screen saves the cursor too.
  if (buffer === alt) {
    data += `${savedCursor(normal, "\x1b[?1049h")}\x1b[2J\x1b[H${rowsOf(emulator, alt, 0)}`;
    data += wishes.flagsSequence("alternate");
  }
  if (buffer.savedX > 0 || buffer.savedY > buffer.ybase) data += savedCursor(buffer, "\x1b7");

  // Setting a region or origin mode sends the cursor home.
  const { scrollTop, scrollBottom } = buffer;
  const { originMode } = terminal.modes;
  if (scrollTop > 0 || scrollBottom < terminal.rows - 1)
    data += `\x1b[${scrollTop + 1};${scrollBottom + 1}r`;
  if (originMode) data += "\x1b[?6h";
  data += cursorOf(emulator, buffer.y - (originMode ? scrollTop : 0));

  const pen = handler._curAttrData;
  const link = pen.bg & hasExtended && links.getLinkData(pen.extended?.urlId ?? 0);
  data += penOf(pen) + (link ? linkSequence(link) : "") + modesOf(emulator) + wishes.sequence;
  // The rest of a very long sequence is yet to come, and must not be shown as text.
  return parserState.inStrings.includes(handler._parser.currentState) ? `${data}\x1b]9999;` : data;
}

function rowsOf({ terminal, links }: Emulator, grid: Grid, above: number): string {
  const parts: string[] = [];
  const first = Math.max(0, grid.ybase - above);
  for (let row = first; row < grid.ybase + terminal.rows; row++)
    parts.push(rowWithBreak(grid, row, links, terminal.cols));
  return parts.join("").slice(0, -"\r\n".length);
}

function savedCursor({ savedX, savedY, ybase, savedCurAttrData }: Grid, save: string): string {
  return `${moveTo(Math.max(0, savedY - ybase), savedX)}${penOf(savedCurAttrData)}${save}\x1b[0m`;
}

/** Past the last cell, where only writing that cell again can put it. */
function cursorOf(
  { internals: { buffer }, terminal: { cols }, links }: Emulator,
  row: number,
): string {
  if (buffer.x < cols) return moveTo(row, buffer.x);
  const line = buffer.lines.get(buffer.ybase + buffer.y);
  const from = cols - ((line._data[3 * cols - 6] ?? 0) >> cell.widthShift === 2 ? 2 : 1);
  return moveTo(row, from) + drawRow(line, links, { cols, from }).text.padEnd(1);
}

function modesOf({ terminal: { modes }, internals }: Emulator): string {
  const tracking = modes.mouseTrackingMode;
  return [
    modes.applicationCursorKeysMode && "?1h",
    modes.applicationKeypadMode && "?66h",
    modes.bracketedPasteMode && "?2004h",
    modes.insertMode && "4h",
    modes.reverseWraparoundMode && "?45h",
    modes.sendFocusMode && "?1004h",
    !modes.wraparoundMode && "?7l",
    tracking !== "none" && `?${mouseModes[tracking]}h`,
    internals.coreMouseService.activeEncoding === "SGR" && "?1006h",
    internals.coreService.isCursorHidden && "?25l",
  ]
    .map((mode) => (mode ? `\x1b[${mode}` : ""))
    .join("");
}
