import { oneLine } from "../screen/sequences.js";
import { wrap } from "../screen/wrap.js";

/** What stands before a line's first row, and its SGR. Only text of ours is ever in that gutter. */
const looks = {
  prompt: ["❯", "1"],
  morePrompt: [" ", "1"],
  reply: [" ", ""],
  heading: [" ", "1"],
  code: [" ", "36"],
  thought: [" ", "2;3"],
  note: ["·", "33"],
  running: ["○", ""],
  done: ["✓", "32"],
  failed: ["✗", "31"],
  detail: [" ", "2"],
  question: ["│", ""],
  added: ["│", "32"],
  removed: ["│", "31"],
} as const;
export type Look = keyof typeof looks;

export const gutterCols = 2;
/** These are drawn again at another width. */
const keptLines = 2000;

interface Line {
  look: Look;
  text: string;
}

export function styled(sgr: string, text: string): string {
  return sgr ? `\x1b[${sgr}m${text}\x1b[m` : text;
}

export function rowOf(look: Look, text: string, isFirst = true): string {
  const [mark, sgr] = looks[look];
  if (text === "") return styled(sgr, mark.trim());
  // In a question, every character counts.
  if (isFirst || mark === "│") return styled(sgr, `${mark} ${text}`);
  return styled(sgr, `  ${text.trimStart()}`);
}

/** The conversation as lines of plain text, and how far they have been printed for good. */
export class Transcript {
  #lines: Line[] = [];
  /** The look of what is being streamed into the last line. */
  #streaming: Look | null = null;
  /** What opened the block of code that the reply is in. */
  #fence: string | null = null;
  #printed = { lines: 0, chars: 0 };

  add(look: Look, text: string): void {
    this.#endStream();
    for (const line of text.split("\n")) {
      this.#lines.push({ look, text: clean(line) });
      if (look === "prompt") look = "morePrompt";
      else if (look === "note" || look === "failed") look = "detail";
    }
  }

  /** An empty line, unless there is one. */
  space(): void {
    this.#endStream();
    if (this.#lines.at(-1)?.text) this.#lines.push({ look: "reply", text: "" });
  }

  stream(look: "reply" | "thought", text: string): void {
    if (text === "") return;
    if (this.#streaming !== look) {
      this.space();
      this.#streaming = look;
      this.#lines.push({ look, text: "" });
    }
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) this.#breakLine(look);
      const line = this.#lines.at(-1) as Line;
      line.text += clean(part);
      if (line.look === "reply" && /^#{1,6} /.test(line.text)) line.look = "heading";
    }
  }

  /** The rows that will not change and have not been taken yet, and the one that is still growing. */
  takeRows(cols: number): { settled: string[]; growing: string[] } {
    const settled: string[] = [];
    const growing: string[] = [];
    for (const line of this.#lines.slice(this.#printed.lines)) {
      const { lines, chars } = this.#printed;
      const texts = wrap(line.text.slice(chars), cols - gutterCols);
      const rows = texts.map((text, row) => rowOf(line.look, text, chars === 0 && row === 0));
      if (this.#streaming && line === this.#lines.at(-1)) {
        growing.push(rows.pop() ?? "");
        this.#printed.chars = line.text.length - (texts.at(-1)?.length ?? 0);
      } else {
        this.#printed = { lines: lines + 1, chars: 0 };
      }
      for (const row of rows) settled.push(row);
    }
    const excess = Math.max(0, this.#printed.lines - keptLines);
    this.#lines.splice(0, excess);
    this.#printed.lines -= excess;
    return { settled, growing };
  }

  /** The screen has been cleared. */
  rewind(): void {
    this.#printed = { lines: 0, chars: 0 };
  }

  #breakLine(look: Look): void {
    const line = this.#lines.at(-1) as Line;
    const fence = look === "reply" && /^\s*(`{3,}|~{3,})/.exec(line.text)?.[1];
    if (fence && (!this.#fence || fence.startsWith(this.#fence))) {
      this.#fence = this.#fence ? null : fence;
      line.look = "detail";
    }
    this.#lines.push({ look: this.#fence ? "code" : look, text: "" });
  }

  #endStream(): void {
    this.#streaming = this.#fence = null;
  }
}

function clean(text: string): string {
  return oneLine(text).replaceAll("\t", "    ");
}
