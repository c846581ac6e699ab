// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject
import { limits } from "../../../protocol/limits.js";
import { Screen } from "../../../screen/screen.js";
import { printable } from "../../../screen/sequences.js";
import type { Printed } from "../driver.js";

/** Line editors turn bracketed paste off as they take a line, and on for the next. */
const pasteOff = "\x1b[?2004l";
const pasteOn = "\x1b[?2004h";
/** zsh and fish begin each prompt with a mark that stays in sight only after an unended line. */
const lineEndMark = /[%#⏎¶~](?:\x1b\[[\d;]*m|\x1b\(B){1,4} {8,}\r[⏎¶~]? \r/g;
/** Stands in for a tab, which a screen would turn into a move of the cursor. It is no character. */
const tab = "\uFDD0";

/** What a program printed during one turn, less the echo of the prompt and its next `$ `. */
export class Transcript {
  /** False while the user is still typing the prompt. */
  submitted: boolean;
  /** The user's keys. They may be a password, and only serve to tell whether they were echoed. */
  #keys = "";
  /** A line editor drew while they were typed, and may show the line otherwise than it was. */
  #edited = false;
  #output = "";
  #cut = false;
  readonly #cols: number;
  /** What stood before the cursor when the turn began, such as `>>> `. */
  readonly #cue: string;
  readonly #pastes: boolean;

  /** `prompt` is null when the user types it, and its echo is then the only record of it. */
  constructor(
    screen: Screen,
    private readonly prompt: string | null,
    private readonly echoes: boolean = true,
  ) {
    this.submitted = prompt !== null;
    this.#cols = screen.terminal.cols;
    this.#cue = screen.aroundCursor().cue;
    // tmux passes a mode on only after the text that came with it, so there it marks no place.
    const { modes, buffer } = screen.terminal;
    this.#pastes = modes.bracketedPasteMode && buffer.active.type === "normal";
  }

  press(keys: string): void {
    if (!this.submitted) this.#keys = (this.#keys + keys).slice(0, limits.promptBytes);
  }

  append(data: string): void {
    this.#edited ||= !this.submitted && this.#cue.trim() !== "";
    this.#output += data;
    if (this.#output.length < 2 * limits.printedChars) return;
    this.#output = this.#output.slice(-limits.printedChars);
    this.#cut = true;
  }

  /** `cues` are the program's known prompts. */
  read(cues: string[] = []): Printed {
    const end = this.#nextCueAt();
    const output = this.#output.slice(0, end);
    const taken = this.#pastes && !this.#cut ? output.indexOf(pasteOff) : -1;
    const shown = this.#replay(taken < 0 ? this.#cue + output : output.slice(taken));
    const { lines } = shown;
    if (end === undefined && shown.waitsOnLine) this.#removeNextCue(lines, cues);

    if (shown.cut)
      return {
        prompt: this.prompt ?? "…",
        reply: ["[earlier output cut]", ...lines.slice(1)].join("\n"),
      };
    if (taken >= 0) {
      const echo = (): string[] => this.#replay(this.#cue + output.slice(0, taken)).lines;
      return { prompt: this.prompt ?? this.#afterCue(echo().join("\n")), reply: asReply(lines) };
    }
    const [first = "", ...rest] = lines;
    const all = [this.#afterCue(first), ...rest];
    const prompt = this.prompt ?? this.#ifEcho(this.#afterCue(first));
    return { prompt, reply: asReply(this.echoes ? this.#withoutEcho(all, prompt) : all) };
  }

  /** Where the shell began to draw the prompt at which it now waits, if it has marked that. */
  #nextCueAt(): number | undefined {
    const tail = this.#output.slice(-4096);
    const marked = [...tail.matchAll(lineEndMark)].at(-1)?.index;
    const pasting = this.#pastes && tail.lastIndexOf(pasteOn) > tail.lastIndexOf(pasteOff);
    const at = marked ?? (pasting ? tail.lastIndexOf(pasteOn) : -1);
    // Anything more than a prompt was printed after it, by a job in the background.
    const isCue = at >= 0 && /^(?:.*\n){0,2}.+$/.test(printable(tail.slice(at)));
    return isCue ? this.#output.length - tail.length + at : undefined;
  }

  /** Replaying resolves progress bars, line editing and colours as the user saw them. */
  #replay(output: string): { lines: string[]; cut: boolean; waitsOnLine: boolean } {
    const screen = new Screen(this.#cols, 50, limits.printedLines);
    screen.write(output.replaceAll("\t", tab));
    const { baseY, cursorX } = screen.terminal.buffer.active;
    const lines = screen
      .text()
      .split("\n")
      .map((line) => line.trimEnd().replaceAll(tab, "\t"));
    screen.dispose();
    return { lines, cut: this.#cut || baseY >= limits.printedLines, waitsOnLine: cursorX > 0 };
  }

  /** What shares a line with the next prompt is output that had no line break at its end. */
  #removeNextCue(lines: string[], cues: string[]): void {
    const last = lines.at(-1) ?? "";
    const known = [...cues, this.#cue].map((cue) => cue.trimEnd()).filter(Boolean);
    const whole = known.find((cue) => last.endsWith(cue));
    // A shell's cue changes with its folder, but keeps its last character.
    if (whole) lines[lines.length - 1] = last.slice(0, -whole.length);
    else if (known.some((cue) => last.endsWith(cue.slice(-1)))) lines.pop();
  }

  /** Where keys are not echoed, the first line is the reply's, and nothing is known of the prompt. */
  #ifEcho(line: string): string {
    const [keys = ""] = this.#keys.split(/[\r\n]/, 1);
    const corrected = /[\x00-\x1f\x7f]/.test(keys);
    return this.#edited || corrected || squeeze(line) === squeeze(keys) ? line : "";
  }

  #afterCue(line: string): string {
    const follows = line.startsWith(this.#cue) || line === this.#cue.trimEnd();
    return follows ? line.slice(this.#cue.length) : line;
  }

  /** An echo begins at once. A reply that merely has the prompt's words further down keeps them. */
  #withoutEcho(lines: string[], prompt: string): string[] {
    const echoes = prompt.split("\n").map(squeeze);
    const reply: string[] = [];
    for (const [index, line] of lines.entries()) {
      const [echo = null] = echoes;
      const bare = [line, this.#afterCue(line), line.replace(/^(\.{3}|>)( |$)/, "")].map(squeeze);
      // fish breaks a long line itself, so an echo may go on in the next row.
      const goesOn = reply.length === 0 && bare[0] && echo?.startsWith(bare[0]);
      if (echo !== null && bare.includes(echo)) echoes.shift();
      else if (goesOn) echoes[0] = echo?.slice(bare[0]?.length) ?? "";
      else if (index === 0) return lines;
      else reply.push(line);
    }
    return reply;
  }
}

function asReply(lines: string[]): string {
  return lines.slice(lines.findIndex(Boolean), lines.findLastIndex(Boolean) + 1).join("\n");
}

/** A line editor echoes a tab as spaces, and may break a line anywhere. */
function squeeze(text: string): string {
  return text.replace(/\s+/g, "");
}
