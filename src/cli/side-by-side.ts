import { oneLine, printable } from "../screen/sequences.js";
import { widthOf } from "../screen/widths.js";
import { wrap } from "../screen/wrap.js";

export interface Section {
  heading: string;
  text: string;
}

const leastCols = 30;
const divider = " │ ";
const tabCols = 8;

/** In columns if `cols` has room for them, and otherwise one under another with each line whole. */
export function sideBySide(sections: Section[], cols = 0): string {
  const width = Math.floor((cols + divider.length) / sections.length) - divider.length;
  if (sections.length < 2 || width < leastCols)
    return sections
      .map(({ heading, text }) => `== ${oneLine(heading)} ==\n${printable(text)}`)
      .join("\n\n");

  const rowsOf = (text: string): string[] =>
    printable(text)
      .split("\n")
      .flatMap((line) =>
        // The break stands for the one space between two words.
        wrap(withoutTabs(line), width).map((row, at) =>
          at > 0 ? row.replace(/^ (?=\S)/, "") : row,
        ),
      );
  const table = (texts: string[]): string[] => {
    const columns = texts.map(rowsOf);
    const height = Math.max(...columns.map(({ length }) => length));
    const cell = (text = ""): string => text + " ".repeat(width - widthOf(text));
    return Array.from({ length: height }, (_, y) =>
      columns
        .map((rows) => cell(rows[y]))
        .join(divider)
        .replace(/ +$/, ""),
    );
  };
  const rule = sections.map(() => "─".repeat(width)).join("─┼─");
  const [headings, texts] = [
    sections.map(({ heading }) => heading),
    sections.map(({ text }) => text),
  ];
  return [...table(headings), rule, ...table(texts)].join("\n");
}

function withoutTabs(line: string): string {
  return line.replace(/([^\t]*)\t|[^\t]+/g, (whole, before?: string) =>
    before === undefined ? whole : before + " ".repeat(tabCols - (widthOf(before) % tabCols)),
  );
}
