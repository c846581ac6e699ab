import { oneLine } from "../screen/sequences.js";
import { widthOf } from "../screen/widths.js";
import { wrap } from "../screen/wrap.js";
import type { Draft } from "./draft.js";
import { gutterCols, rowOf, styled, Transcript } from "./transcript.js";

/** Bracketed paste, and keys that tell Esc and Shift+Enter apart. */
const modes = "\x1b[?2004h\x1b[>1u";
const boxRows = 10;
/** Of a long draft, only so much on each side of the cursor is laid out. */
const nearChars = 4000;

/** What stays at the bottom of the conversation. */
export interface Footer {
  /** The titles of the tool calls that are under way. */
  running: string[];
  /** Prompts that wait for the turn to end. */
  queued: string[];
  draft: Draft;
  hint: string;
  /** The hint is a question that waits for a key. */
  isAsking: boolean;
}

/** Prints the conversation into the terminal's own scrollback, and redraws only the footer. */
export class View {
  readonly transcript: Transcript = new Transcript();
  /** How many rows of the footer are above the cursor. */
  #above = 0;
  #due: NodeJS.Immediate | undefined;

  constructor(
    private readonly tty: NodeJS.WriteStream,
    private readonly footer: () => Footer,
  ) {
    tty.write(modes);
    tty.on("resize", () => {
      this.#above = 0;
      this.transcript.rewind();
      this.#draw("\x1b[H\x1b[2J\x1b[3J");
    });
  }

  changed(): void {
    this.#due ??= setImmediate(() => this.#draw());
  }

  /** Writes `data` behind a screen that is up to date. */
  write(data: string): void {
    this.#draw();
    this.tty.write(data);
  }

  /** Leaves the conversation alone on the screen. */
  close(): void {
    const { settled, growing } = this.transcript.takeRows(this.#cols);
    this.tty.write(this.#erase + [...settled, ...growing, ""].join("\r\n"));
  }

  get #cols(): number {
    return Math.max(this.tty.columns, gutterCols + 2);
  }

  get #erase(): string {
    return `\r${this.#above ? `\x1b[${this.#above}A` : ""}\x1b[J`;
  }

  #draw(before: string = this.#erase): void {
    clearImmediate(this.#due);
    this.#due = undefined;
    const cols = this.#cols;
    const { running, queued, draft, hint, isAsking } = this.footer();
    const { settled, growing } = this.transcript.takeRows(cols);
    const fit = (text: string): string =>
      wrap(oneLine(text.slice(0, 4 * cols)).replaceAll("\t", " "), cols - gutterCols)[0] ?? "";

    const height = Math.max(1, Math.min(boxRows, Math.floor(this.tty.rows / 3)));
    const box = boxOf(draft, cols, height);
    const rule = styled(isAsking ? "33" : "2", "─".repeat(cols));
    const below = [rule, ...box.rows, rule, styled(isAsking ? "1;33" : "2", `  ${fit(hint)}`)];
    // A row that scrolled off the screen could not be erased.
    const above = [
      ...growing,
      ...running.map((title) => rowOf("running", fit(title))),
      ...queued.map((prompt) => rowOf("detail", fit(`Next: ${prompt}`))),
      "",
    ].slice(0, Math.max(0, this.tty.rows - below.length));

    const rows = [...settled, ...above, ...below].join("\r\n");
    const cursor = `\x1b[${below.length - 2 - box.row}A\x1b[${gutterCols + box.col + 1}G`;
    this.#above = above.length + 1 + box.row;
    this.tty.write(`\x1b[?2026h${before}${rows}${cursor}\x1b[?2026l`);
  }
}

/** The service knows an empty box by its faint placeholder, so nothing else in it may be faint. */
function boxOf(
  { text, cursor }: Draft,
  cols: number,
  height: number,
): { rows: string[]; row: number; col: number } {
  // One column is for the cursor.
  const width = cols - gutterCols - 1;
  if (text === "")
    return { rows: [`❯ ${styled("2", "Type a prompt".slice(0, width))}`], row: 0, col: 0 };
  const from = Math.max(0, cursor - nearChars);
  const near = text.slice(from, cursor + nearChars).replace(/[\t\u202a-\u202e\u2066-\u2069]/g, " ");
  const rows: string[] = [];
  let [at, row, col] = [from, 0, 0];
  for (const line of near.split("\n")) {
    for (const part of wrap(line, width)) {
      if (cursor >= at) [row, col] = [rows.length, widthOf(part.slice(0, cursor - at))];
      rows.push(`${rows.length === 0 && from === 0 ? "❯" : " "} ${part}`);
      at += part.length;
    }
    at++;
  }
  const top = Math.max(0, row + 1 - height);
  return { rows: rows.slice(top, top + height), row: row - top, col };
}
