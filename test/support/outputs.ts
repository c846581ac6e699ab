import fc from "fast-check";

// biome-ignore format: a table
const pieces = [
  "text", "k", "汉", "a line that is long", "🪄", "❤️", "\r\n", "\r", "\t", "\b",
  "\x1b[41m", "\x1b[1;4;38;5;3m", "\x1b[m", "\x1b]8;;http://a\x07", "\x1b]8;;\x07",
  "\x1b[4h", "\x1b[2J", "\x1b[1J", "\x1b[K", "\x1b[L", "\x1b[M", "\x1b[S", "\x1b[T", "\x1bM", "\x1bc",
  "\x1b[2;4r", "\x1b[H", "\x1b[5;9H", "\x1b[?1049h", "\x1b[?1049l", "\x1b[3@", "\x1b[2P", "\x1b[4X",
];

/** What a program might print, piece by piece. */
export const outputs = fc.array(fc.constantFrom(...pieces), { size: "medium" });

/** All that can be seen of each row of a screen. */
export function cellsOf({ terminal, emulator }) {
  const { active } = terminal.buffer;
  return Array.from({ length: terminal.rows }, (_, y) => {
    const line = active.getLine(active.baseY + y);
    let row = "";
    for (let x = 0; x < terminal.cols; x += line.getCell(x).getWidth() || 1) {
      const cell = line.getCell(x);
      // Half of a wide character is nothing that a terminal could be told to show.
      if (x + cell.getWidth() > terminal.cols) break;
      const link = cell.hasExtendedAttrs() && emulator.links.getLinkData(cell.extended.urlId)?.uri;
      const ink = cell.getChars().trim() && `${cell.getChars()}/${cell.fg}/${link || ""}`;
      row += `${ink}${cell.isBgDefault() ? "" : "#"}|`;
    }
    return row.replace(/\|+$/, "");
  });
}
