import { widthOf } from "./widths.js";

const characters = new Intl.Segmenter();
const pieces = / +|[^ ]+/g;
const plain = /^[ -~]*$/;
/** Segmenting a long text at once takes quadratic time. */
const sliceChars = 1024;

/**
 * One line of printable text as rows of at most `cols` cells. Joined, they are that text again. A
 * word is broken only if no row could hold it, and a character never.
 */
export function wrap(line: string, cols: number): string[] {
  const rows: string[] = [];
  let [row, width] = ["", 0];
  const add = (text: string, cells: number): void => {
    if (width > 0 && width + cells > cols) {
      rows.push(row);
      [row, width] = ["", 0];
    }
    row += text;
    width += cells;
  };
  for (const [piece] of line.matchAll(pieces)) {
    const cells = widthOf(piece);
    if (cells <= cols && !piece.startsWith(" ")) add(piece, cells);
    else for (const character of charactersOf(piece)) add(character, widthOf(character));
  }
  return [...rows, row];
}

function* charactersOf(text: string): Generator<string> {
  if (plain.test(text)) return yield* text;
  for (let at = 0; at < text.length; ) {
    const slice = [...characters.segment(text.slice(at, at + sliceChars))];
    // The end of the slice may have cut the last in two, and changed where the one before it ends.
    const isCut = at + sliceChars < text.length && slice.length > 2;
    for (const { segment } of isCut ? slice.slice(0, -2) : slice) {
      at += segment.length;
      yield segment;
    }
  }
}
