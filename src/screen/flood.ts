// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject
import type { Emulator } from "./emulator.js";
import { parserState } from "./internals.js";
import type { Scrollback } from "./scrollback.js";
import { styleSequence } from "./style.js";

/** Text, tabs, line breaks, styles and erasing to a line's end, for as far as they go. */
const plain =
  /\n?(?:[^\0-\x1f\x7f-\x9f]*(?:\r\n|\t|\x1b\[[\d;:]*m|\x1b\[K))*[^\0-\x1f\x7f-\x9f]*\r?/y;
const styles = /\x1b\[[\d;:]*m/g;
/** Each goes back to the start of the row, and erases what is left of the one before. */
const barStates = /(?:\r[ -~]*(?:\x1b\[[\d;:]*m[ -~]*)*\x1b\[K){2,}/g;

/** Less than this is parsed at once. */
const leastChars = 1024;
/** What is held is parsed in a few milliseconds. */
const mostChars = 64 * 1024;

function isPlain(output: string): boolean {
  plain.lastIndex = 0;
  return plain.test(output) && plain.lastIndex === output.length;
}

/** Output that leaves the same style as `output` does. */
function stylesIn(output: string): string {
  const lastStyle = output.includes("\x1b") ? output.lastIndexOf("\x1b") : -1;
  if (lastStyle < 0) return "";
  const near = Math.max(0, lastStyle - leastChars);
  const resets = ["\x1b[m", "\x1b[0m"].map((reset) => output.slice(near).lastIndexOf(reset));
  const from = Math.max(...resets) < 0 ? 0 : near + Math.max(...resets);
  return output.slice(from).match(styles)?.join("") ?? "";
}

/** Drops each state of a progress bar that stays in its row, where a later one erases that row. */
function withoutRedrawn(output: string, cols: number): string {
  return output.replace(barStates, (states) => {
    let at = 0;
    for (let next = 0; next >= 0 && next - at <= cols; next = states.indexOf("\r", at + 1))
      at = next;
    return stylesIn(states.slice(0, at)) + states.slice(at);
  });
}

/**
 * Holds plain lines back from an emulator until somebody looks. Those that would have scrolled off
 * by then go straight to the scrollback, and are never parsed.
 */
export class Flood {
  #held = "";
  /** The end of what is held, since a line break may come in two halves. */
  #last = "";
  /** The emulator's rows have gone to the scrollback, and what is held begins at its top. */
  #isCleared = false;

  constructor(
    private readonly emulator: Emulator,
    private readonly scrollback: Scrollback,
  ) {}

  write(data: string): void {
    const mayHold = this.#held !== "" || (data.length >= leastChars && this.#onlyScrolls());
    if (!mayHold || !this.#joins(data) || !isPlain(data)) {
      this.settle();
      const { cols } = this.emulator.terminal;
      this.emulator.write(data.length < leastChars ? data : withoutRedrawn(data, cols));
      return;
    }
    // Joining them would copy each, which costs more than all else here.
    if (this.#isCleared && data.length > mostChars / 4 && this.#wholeLines(data)) {
      this.#passOver(this.#held);
      this.#held = "";
    }
    this.#held += data;
    this.#last = data.at(-1) ?? this.#last;
    if (this.#held.length > mostChars && !this.#skip(false)) this.settle();
  }

  /** Brings the emulator up to date. */
  settle(): void {
    if (this.#held === "") return;
    this.#skip(true);
    this.emulator.write(this.#held);
    this.#held = "";
    this.#isCleared = false;
  }

  /** No half of a line break stands alone where this output meets the last. */
  #joins(data: string): boolean {
    const endsBreak = data.startsWith("\n");
    if (this.#held === "") return !endsBreak || this.emulator.internals.buffer.x === 0;
    return endsBreak === (this.#last === "\r");
  }

  /** Whether plain lines would do nothing but go in at the bottom and out at the top. */
  #onlyScrolls(): boolean {
    const { internals, terminal } = this.emulator;
    const { buffer, buffers, _inputHandler: handler } = internals;
    const bottom = terminal.rows - 1;
    const { wraparoundMode, insertMode } = terminal.modes;
    return (
      buffer === buffers.normal &&
      buffer.y === bottom &&
      buffer.scrollTop === 0 &&
      buffer.scrollBottom === bottom &&
      wraparoundMode &&
      !insertMode &&
      !internals._charsetService.charset &&
      !handler._curAttrData.extended?.urlId &&
      handler._parser.currentState === parserState.ground
    );
  }

  /** Leaves only what is needed to fill the screen. False if that is still much. */
  #skip(isSettling: boolean): boolean {
    const held = this.#held;
    const [from, to] = this.#wholeLines(held) ?? this.#wholeRows(held) ?? [0, 0];
    // Moving the emulator's own rows costs about as much as parsing as many.
    if (to - from < (isSettling && !this.#isCleared ? 4 * leastChars : 1)) return false;
    if (!this.#isCleared) {
      this.emulator.write(held.slice(0, from));
      this.emulator.giveUpRows();
    }
    this.#isCleared = true;
    this.#passOver(held.slice(from, to));
    this.#held = held.slice(to);
    return this.#held.length <= mostChars;
  }

  /** The scrollback gets it, and the emulator only the style that it ends in. */
  #passOver(output: string): void {
    const pen = this.emulator.internals._inputHandler._curAttrData;
    const before = pen.fg || pen.bg ? styleSequence(pen) : "";
    this.emulator.write(stylesIn(output));
    this.scrollback.add(before + output + (pen.fg || pen.bg ? "\x1b[0m" : ""));
  }

  /** The part to skip. Two screens are left, so that each row on show has come in by scrolling. */
  #wholeLines(held: string): [number, number] | null {
    let at = held.length;
    for (let line = 0; line <= 2 * this.emulator.terminal.rows && at > 0; line++)
      at = held.lastIndexOf("\n", at - 1);
    return at > 0 ? [this.#isCleared ? 0 : held.indexOf("\n") + 1, at + 1] : null;
  }

  /** The same for one endless line, if each of its characters takes a cell. */
  #wholeRows(held: string): [number, number] | null {
    if (/[^ -~]/.test(held)) return null;
    const { cols, rows, buffer } = this.emulator.terminal;
    const from = this.#isCleared ? 0 : cols - buffer.active.cursorX;
    const count = Math.floor((held.length - from) / cols) - rows - 1;
    return count > 0 ? [from, from + count * cols] : null;
  }
}
