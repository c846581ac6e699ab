// flickmux's own rows: text in its colours, cut to fit, with parts that can be clicked.
import { oneLine } from "../../screen/sequences.js";
import { widthOf } from "../../screen/widths.js";
import type { Row } from "./painter.js";

/** From the 256-colour palette, each readable under black text. */
const agentColours = [117, 215, 114, 183, 210, 186];
const characters = new Intl.Segmenter();

export const caret = "▏";
export const usualPen = "\x1b[0;38;5;252;48;5;236m";
export const faintPen = "\x1b[0;38;5;246;48;5;236m";
export const boldPen = "\x1b[0;1;38;5;255;48;5;236m";

export function agentPen(index: number): string {
  return `\x1b[0;1;38;5;16;48;5;${agentColours.at(index % agentColours.length)}m`;
}

/** What a click stands for: an agent, a key that follows the prefix, or an answer to a question. */
export type Target = { agent: string } | { key: string } | { choice: number };

export interface Part {
  text: string;
  pen?: string;
  target?: Target;
}

export interface Bar extends Row {
  targetAt(x: number): Target | undefined;
}

export const widthOfAll = (parts: Part[]): number =>
  parts.reduce((sum, { text }) => sum + widthOf(text), 0);

/** As many of `rows` as there is room for, with the one at `selected` among them. */
export function windowOn<Row>(rows: Row[], selected: number, room: number): Row[] {
  const first = Math.max(0, selected + 1 - room);
  return rows.slice(first, first + room);
}

/** Safe to show, and no wider than `cols`. */
export function fit(given: string, cols: number): string {
  const text = oneLine(given.slice(0, 4 * cols + 400)).replaceAll("\t", " ");
  if (widthOf(text) <= cols) return text;
  let [kept, width] = ["", 0];
  for (const { segment } of characters.segment(text)) {
    width += widthOf(segment);
    if (width >= cols) break;
    kept += segment;
  }
  return cols > 0 ? `${kept}…` : "";
}

/** As `fit`, but a line that is being typed loses its start, so that its caret stays in view. */
export function fitTyped(text: string, cols: number): string {
  const typed = oneLine(text.slice(0, text.lastIndexOf(caret) + 1));
  if (widthOf(typed) < cols) return fit(text, cols);
  const reversed = (line: string): string =>
    Array.from(characters.segment(line), ({ segment }) => segment)
      .reverse()
      .join("");
  return reversed(fit(reversed(typed.slice(-4 * cols - 400)), cols));
}

/** Exactly `cols` wide. The rest counts as the last part's, and is filled in its pen. */
export function barOf(parts: Part[], cols: number): Bar {
  const ends: number[] = [];
  let [text, width, excess] = ["", 0, 0];
  for (const { text: given, pen = usualPen } of parts) {
    const shown = fit(given, cols - width);
    text += pen + shown;
    width += widthOf(shown);
    excess += shown.replace(/[ -~]/g, "").length;
    ends.push(width);
  }
  return {
    text: `${text}${" ".repeat(cols - width)}\x1b[0m`,
    width: cols,
    excess,
    runsOn: false,
    targetAt: (x) => parts.at(ends.findIndex((end) => x < end))?.target,
  };
}
