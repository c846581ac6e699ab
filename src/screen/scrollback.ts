// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject
import { printable } from "./sequences.js";

/** It is read, and dropped, a block at a time. */
const blockChars = 16 * 1024;
/** For lines that are very long, or change colour at every character. */
const mostChars = 8 * 1024 * 1024;
/** A request for a few lines is not to get all of that, because one of them has no end. */
const charsPerLine = 1024;

interface Block {
  output: string;
  lines: number;
}

/**
 * The lines that have left an emulator, as the output that draws them. That takes a tenth of the
 * memory of cells, fits any width, and is ready to be sent.
 */
export class Scrollback {
  #blocks: Block[] = [];
  #open: string[] = [];
  #openChars = 0;
  #chars = 0;
  #lines = 0;

  constructor(private readonly keptLines: number) {}

  /** Text, styles, links and line breaks. It begins and ends with no style. */
  add(output: string): void {
    // Joining would copy it.
    if (output.length >= blockChars && this.#open.length > 0) this.#close();
    this.#open.push(output);
    this.#openChars += output.length;
    if (this.#openChars >= blockChars) this.#close();
  }

  clear(): void {
    [this.#blocks, this.#open] = [[], []];
    this.#openChars = this.#chars = this.#lines = 0;
  }

  /** Its last `count` lines, in parts. */
  last(count: number): string[] {
    const open = this.#open.join("");
    const parts: string[] = [];
    let [wanted, room] = [count, blockChars + count * charsPerLine];
    for (const { output, lines } of [...this.#blocks, blockOf(open)].reverse()) {
      if (lines <= wanted) parts.push(output);
      else {
        let at = output.length;
        for (let line = 0; line <= wanted; line++) at = output.lastIndexOf("\n", at - 1);
        parts.push(output.slice(at + 1));
        break;
      }
      wanted -= lines;
      room -= output.length;
      if (room <= 0) break;
    }
    return parts.reverse();
  }

  #close(): void {
    const block = blockOf(this.#open.join(""));
    [this.#open, this.#openChars] = [[], 0];
    this.#blocks.push(block);
    this.#chars += block.output.length;
    this.#lines += block.lines;
    for (let [oldest] = this.#blocks; oldest; [oldest] = this.#blocks) {
      if (this.#chars <= mostChars && this.#lines - oldest.lines < this.keptLines) break;
      this.#blocks.shift();
      this.#chars -= oldest.output.length;
      this.#lines -= oldest.lines;
    }
  }
}

function blockOf(output: string): Block {
  let lines = 0;
  for (let at = output.indexOf("\n"); at >= 0; at = output.indexOf("\n", at + 1)) lines++;
  return { output, lines };
}

/** A part of a scrollback as a screen shows it. */
export function plainText(output: string): string {
  const text = printable(output);
  const toStop = (run: string): string => run.slice(0, -1).padEnd(8 * Math.ceil(run.length / 8));
  return text.includes("\t") ? text.replace(/(?<=^|[\t\n])[^\t\n]*\t/g, toStop) : text;
}
