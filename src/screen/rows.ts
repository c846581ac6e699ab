import { cell, type Grid, type Line, type LinkTable } from "./internals.js";
import { linkSequence } from "./links.js";
import { hasExtended, inverse, styleSequence } from "./style.js";

/** A row as output. It begins and ends with no style and no link, and never moves the cursor. */
export interface DrawnRow {
  text: string;
  /** The cells that it covers. */
  width: number;
  /** How many more it may cover in a terminal that has other widths for its characters. */
  excess: number;
}

export interface RowOptions {
  cols: number;
  /** The first cell to draw. */
  from?: number;
  /** A background that runs to the end is made by erasing, so that it does not turn into spaces. */
  erases?: boolean;
  /** These cells are inverted. */
  isMarked?: ((x: number) => boolean) | undefined;
}

export function drawRow(line: Line, links: LinkTable, options: RowOptions): DrawnRow {
  const { _data: data, _combined: combined, _extendedAttrs: extendedAt } = line;
  const { from = 0, erases, isMarked } = options;
  const cols = Math.min(options.cols, line.length);
  const tail = erases ? (data[3 * cols - 1] as number) : 0;
  let end = cols;
  for (; end > 0; end--) {
    const isEmpty = ((data[3 * end - 3] as number) & cell.hasContent) === 0;
    if (!isEmpty || data[3 * end - 1] !== tail || isMarked?.(end - 1)) break;
  }

  const drawn = { text: "", width: from, excess: 0 };
  let [penFg, penBg, penDetails, penLink] = [0, 0, 0, 0];
  for (let x = from; x < end; x = drawn.width) {
    const content = data[3 * x] as number;
    const width = content >> cell.widthShift;
    if (x + width > cols) break;
    const fg = (data[3 * x + 1] as number) ^ (isMarked?.(x) ? inverse : 0);
    const bg = data[3 * x + 2] as number;
    const extended = bg & hasExtended ? extendedAt[x] : undefined;
    const [details, link] = [extended?._ext ?? 0, extended?.urlId ?? 0];
    if (link !== penLink) drawn.text += linkSequence(links.getLinkData(link));
    if (fg !== penFg || (bg & ~hasExtended) !== penBg || details !== penDetails)
      drawn.text += styleSequence({ fg, bg, extended });
    [penFg, penBg, penDetails, penLink] = [fg, bg & ~hasExtended, details, link];

    const code = content & cell.character;
    const isCombined = (content & cell.isCombined) !== 0;
    const characters = isCombined ? (combined[x] ?? "") : String.fromCodePoint(code || 32);
    // A mark with no letter to sit on has a cell here, and none in a terminal.
    drawn.text += width === 0 && content & cell.hasContent ? ` ${characters}` : characters;
    drawn.width += width || 1;
    if (isCombined) drawn.excess += 2 * characters.length - width;
    else if (code > 126 && width === 1) drawn.excess++;
  }
  if (penLink) drawn.text += linkSequence(undefined);
  const erasing = tail !== 0 && drawn.width < cols;
  if (erasing) drawn.text += `${styleSequence({ fg: 0, bg: tail })}\x1b[K`;
  if (erasing || penFg || penBg) drawn.text += "\x1b[0m";
  return drawn;
}

/** Whether the next row is the rest of this one's line, so that writing on would wrap into it. */
export function runsOn({ lines }: Grid, row: number, cols: number): boolean {
  if (row + 1 >= lines.length) return false;
  const [line, next] = [lines.get(row), lines.get(row + 1)];
  if (!next.isWrapped) return false;
  const [last = 0, before = 0] = [line._data[3 * cols - 3], line._data[3 * cols - 6]];
  const first = next._data[0] as number;
  // The flag outlasts the text when a program draws over it.
  if ((first & cell.hasContent) === 0) return false;
  const isWide = (content: number): boolean => content >> cell.widthShift === 2;
  const leftRoom = isWide(first) && (before & cell.hasContent || before >> cell.widthShift === 0);
  return Boolean(last & cell.hasContent || isWide(before) || leftRoom);
}

/** A row as a part of a longer output: with its line break, unless it runs on. */
export function rowWithBreak(grid: Grid, row: number, links: LinkTable, cols: number): string {
  const goesOn = runsOn(grid, row, cols);
  const { text } = drawRow(grid.lines.get(row), links, { cols, erases: true });
  return goesOn ? text : `${text}\r\n`;
}
