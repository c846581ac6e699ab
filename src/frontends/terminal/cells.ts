import type { IBufferCell, IBufferLine } from "@xterm/headless";

/** One row of a screen as output for a real terminal, cut to `cols` and erased beyond its text. */
export function renderRow(line: IBufferLine | undefined, cols: number, cell: IBufferCell): string {
  let row = "\x1b[0m";
  let pen = "";
  let written = 0;
  for (let x = 0; x < cols && line?.getCell(x, cell); x++) {
    const width = cell.getWidth();
    if (width === 0 || x + width > cols) continue;
    const chars = cell.getChars();
    const style = cell.isAttributeDefault() ? "" : styleOf(cell);
    if (chars === "" && style === "") continue;

    if (x > written) {
      row += `${pen ? "\x1b[0m" : ""}${" ".repeat(x - written)}`;
      pen = "";
    }
    if (style !== pen) row += `\x1b[0${style}m`;
    pen = style;
    row += chars || " ";
    written = x + width;
    // Terminals disagree on the width of emoji and clusters; one must not shift the rest of the row.
    if ((width > 1 || chars.length > 1) && written < cols) row += `\x1b[${written + 1}G`;
  }
  // On a full row the cursor still sits on the last cell, which erasing would take with it.
  return written < cols ? `${row}\x1b[0m\x1b[K` : row;
}

function styleOf(cell: IBufferCell): string {
  let style = "";
  if (cell.isBold()) style += ";1";
  if (cell.isDim()) style += ";2";
  if (cell.isItalic()) style += ";3";
  if (cell.isUnderline()) style += ";4";
  if (cell.isBlink()) style += ";5";
  if (cell.isInverse()) style += ";7";
  if (cell.isInvisible()) style += ";8";
  if (cell.isStrikethrough()) style += ";9";
  if (cell.isOverline()) style += ";53";
  if (!cell.isFgDefault()) style += colour(30, cell.getFgColor(), cell.isFgRGB());
  if (!cell.isBgDefault()) style += colour(40, cell.getBgColor(), cell.isBgRGB());
  return style;
}

/** `base` is 30 for the foreground and 40 for the background. */
function colour(base: number, value: number, rgb: boolean): string {
  if (rgb) return `;${base + 8};2;${value >> 16};${(value >> 8) & 255};${value & 255}`;
  if (value < 8) return `;${base + value}`;
  if (value < 16) return `;${base + 52 + value}`;
  return `;${base + 8};5;${value}`;
}
