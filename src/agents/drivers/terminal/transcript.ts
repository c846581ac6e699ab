// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject
import { pace } from "../../../platform/slices.js";
import { limits } from "../../../protocol/limits.js";
import { Emulator } from "../../../screen/emulator.js";
import { readInSlices, writeInSlices } from "../../../screen/in-slices.js";
import type { Screen } from "../../../screen/screen.js";
import { printable } from "../../../screen/sequences.js";
import type { Printed } from "../driver.js";

/** Line editors turn bracketed paste off as they take a line, and on for the next. */
const pasteOff = "\x1b[?2004l";
const pasteOn = "\x1b[?2004h";
/** zsh and fish begin each prompt with a mark that stays in sight only after an unended line. */
const lineEndMark = /[%#⏎¶~](?:\x1b\[[\d;]*m|\x1b\(B){1,4} {8,}\r[⏎¶~]? \r/g;
/** Stands in for a tab, which a screen would turn into a move of the cursor. It is no character. */
const tab = "\uFDD0";

/** Only the first line of what the user types is ever compared. */
const keptKeys = 4096;
/** So much of a prompt is compared with its echo in one slice. */
const sliceChars = 32 * 1024;

/** All of a transcript but its text, which is in the host's journal, and its prompt. */
export interface TranscriptState {
  /** The journal's entry after which its text begins. */
  after: number;
  cut: boolean;
  /** The user types the prompt, and its echo is then the only record of it. */
  typed: boolean;
  /** False while the user is still typing the prompt. */
  submitted: boolean;
  /** The user's keys. They may be a password, and only serve to tell whether they were echoed. */
  keys: string;
  /** A line editor drew while they were typed, and may show the line otherwise than it was. */
  edited: boolean;
  echoes: boolean;
  cols: number;
  /** What stood before the cursor when the turn began, such as `>>> `. */
  cue: string;
  /** Its text begins before the cue was drawn. */
  drawsCue?: boolean;
  pastes: boolean;
}

/** What a program printed during one turn, less the echo of the prompt and its next `$ `. */
export class Transcript {
  /** It holds no part of the next prompt. */
  isEnded = false;
  readonly #prompt: string | null;
  /** Its text as it came, since joining a flood would copy it again and again. */
  #entries: { seq: number; data: string }[] = [];
  #chars = 0;

  constructor(
    readonly state: TranscriptState,
    prompt: string | null,
  ) {
    this.#prompt = state.typed ? null : prompt;
  }

  /** `prompt` is null when the user types it. */
  static begin(screen: Screen, after: number, prompt: string | null, echoes = true): Transcript {
    const { modes, buffer, cols } = screen.terminal;
    // tmux passes a mode on only after the text that came with it, so there it marks no place.
    const pastes = modes.bracketedPasteMode && buffer.active.type === "normal";
    const { cue } = screen.aroundCursor();
    const typed = prompt === null;
    const blank = { cut: false, keys: "", edited: false };
    const state = { ...blank, after, typed, submitted: !typed, echoes, cols, cue, pastes };
    return new Transcript(state, prompt);
  }

  /** Whether the user's first key came before the line editor that draws `prompt` was ready. */
  beganBefore(prompt: string): boolean {
    const { typed, cue, pastes } = this.state;
    return typed && (cue === "" || (!pastes && prompt.includes(pasteOn)));
  }

  /** Its line was typed ahead, and a line editor shows it later, at a prompt that was last `cue`. */
  markTypedAhead(cue: string): void {
    Object.assign(this.state, { cue, drawsCue: true, pastes: true, submitted: true });
  }

  /** Whether anything follows the line that was entered. */
  get hasReply(): boolean {
    const output = this.#output;
    const taken = output.indexOf(this.state.pastes ? pasteOff : "\n");
    return taken >= 0 && printable(output.slice(taken)).trim() !== "";
  }

  /** The shell has said where the command ended: so many characters before the last. */
  end(tail: number): void {
    const output = this.#output.slice(0, Math.max(0, this.#chars - tail));
    const last = output.slice(-4096);
    const mark = [...last.matchAll(lineEndMark)].at(-1);
    const isAtEnd = mark && printable(last.slice(mark.index + mark[0].length)) === "";
    const data = isAtEnd ? output.slice(0, mark.index - last.length) : output;
    [this.#entries, this.#chars] = [[{ seq: this.#entries.at(-1)?.seq ?? 0, data }], data.length];
    this.isEnded = true;
  }

  press(keys: string): void {
    const { state } = this;
    if (!state.submitted) state.keys = (state.keys + keys).slice(0, keptKeys);
  }

  /** With `cut`, the journal has dropped this output, and what came before it is of no use. */
  append({ seq, data, cut }: { seq: number; data: string; cut?: true }): void {
    const { state } = this;
    state.edited ||= !state.submitted && state.cue.trim() !== "";
    this.#chars += data.length;
    this.#entries.push({ seq, data });
    if (!cut && this.#chars < 2 * limits.printedChars) return;
    let dropped = 0;
    for (const entry of this.#entries) {
      if (!cut && this.#chars - entry.data.length < limits.printedChars) break;
      this.#chars -= entry.data.length;
      state.after = entry.seq;
      dropped++;
    }
    this.#entries.splice(0, dropped);
    state.cut = true;
  }

  /** `cues` are the program's known prompts. */
  async read(cues: string[] = []): Promise<Printed> {
    const { pastes, cut, echoes, drawsCue } = this.state;
    const cue = drawsCue ? "" : this.state.cue;
    const end = this.isEnded ? this.#chars : this.#nextCueAt();
    const output = this.#output.slice(0, end);
    const taken = pastes && !cut ? output.indexOf(pasteOff) : -1;
    const shown = await this.#replay(taken < 0 ? cue + output : output.slice(taken));
    const { lines } = shown;
    if (end === undefined && shown.waitsOnLine) this.#removeNextCue(lines, cues);

    if (shown.cut)
      return {
        prompt: this.#prompt ?? "…",
        reply: ["[earlier output cut]", ...lines.slice(1)].join("\n"),
      };
    if (taken >= 0) {
      if (this.#prompt !== null) return { prompt: this.#prompt, reply: asReply(lines) };
      const echo = await this.#replay(cue + output.slice(0, taken));
      return { prompt: this.#afterCue(echo.lines.join("\n")), reply: asReply(lines) };
    }
    const [first = "", ...rest] = lines;
    const all = [this.#afterCue(first), ...rest];
    const prompt = this.#prompt ?? this.#ifEcho(this.#afterCue(first));
    return { prompt, reply: asReply(echoes ? await this.#withoutEcho(all, prompt) : all) };
  }

  get #output(): string {
    return this.#entries.map(({ data }) => data).join("");
  }

  get #firstKeys(): string {
    return this.state.keys.split(/[\r\n]/, 1)[0] ?? "";
  }

  /** Where the shell began to draw the prompt at which it now waits, if it has marked that. */
  #nextCueAt(): number | undefined {
    const tail = this.#output.slice(-4096);
    const marked = [...tail.matchAll(lineEndMark)].at(-1)?.index;
    const pasting = this.state.pastes && tail.lastIndexOf(pasteOn) > tail.lastIndexOf(pasteOff);
    const at = marked ?? (pasting ? tail.lastIndexOf(pasteOn) : -1);
    // Anything more than a prompt was printed after it, by a job in the background.
    const isCue = at >= 0 && /^(?:.*\n){0,2}.+$/.test(printable(tail.slice(at)));
    return isCue ? this.#chars - tail.length + at : undefined;
  }

  /** Replaying resolves progress bars, line editing and colours as the user saw them. */
  async #replay(output: string): Promise<{ lines: string[]; cut: boolean; waitsOnLine: boolean }> {
    const emulator = new Emulator(this.state.cols, 50, limits.printedLines);
    await writeInSlices(emulator, output.replaceAll("\t", tab));
    const { baseY, cursorX } = emulator.terminal.buffer.active;
    const text = await readInSlices(emulator);
    emulator.terminal.dispose();
    const lines = text.split("\n").map((line) => line.trimEnd().replaceAll(tab, "\t"));
    return { lines, cut: this.state.cut || baseY >= limits.printedLines, waitsOnLine: cursorX > 0 };
  }

  /** What shares a line with the next prompt is output that had no line break at its end. */
  #removeNextCue(lines: string[], cues: string[]): void {
    const last = lines.at(-1) ?? "";
    const known = [...cues, this.state.cue].map((cue) => cue.trimEnd()).filter(Boolean);
    const whole = known.find((cue) => last.endsWith(cue));
    // A shell's cue changes with its folder, but keeps its last character.
    if (whole) lines[lines.length - 1] = last.slice(0, -whole.length);
    else if (known.some((cue) => last.endsWith(cue.slice(-1)))) lines.pop();
  }

  /** Where keys are not echoed, the first line is the reply's, and nothing is known of the prompt. */
  #ifEcho(line: string): string {
    const keys = this.#firstKeys;
    const [shown, typed] = [squeeze(line), squeeze(keys)];
    const same = keys.length === keptKeys ? shown.startsWith(typed) : shown === typed;
    const corrected = /[\x00-\x1f\x7f]/.test(keys);
    return this.state.edited || corrected || same ? line : "";
  }

  #afterCue(line: string): string {
    const { cue, drawsCue } = this.state;
    // A change of folder leaves only its end as it was.
    const drawn = drawsCue && [cue, cue.slice(-2)].find((part) => line.includes(part));
    if (drawn) return line.slice(line.indexOf(drawn) + drawn.length);
    const keys = this.#firstKeys;
    if (drawsCue && keys !== "" && line.trimEnd().endsWith(keys)) return keys;
    return line.startsWith(cue) || line === cue.trimEnd() ? line.slice(cue.length) : line;
  }

  /** An echo begins at once. A reply that merely has the prompt's words further down keeps them. */
  async #withoutEcho(lines: string[], prompt: string): Promise<string[]> {
    const spend = pace(sliceChars);
    const squeezeInSlices = async (text: string): Promise<string> => {
      let squeezed = "";
      for (let at = 0; at < text.length; at += sliceChars) {
        const part = text.slice(at, at + sliceChars);
        squeezed += squeeze(part);
        await spend(part.length);
      }
      return squeezed;
    };
    const echoes: string[] = [];
    for (const line of prompt.split("\n")) echoes.push(await squeezeInSlices(line));
    const reply: string[] = [];
    for (const [index, line] of lines.entries()) {
      const echo = echoes[0];
      if (echo === undefined) return reply.concat(lines.slice(index));
      const bare: string[] = [];
      for (const form of [line, this.#afterCue(line), line.replace(/^(\.{3}|>)( |$)/, "")])
        bare.push(await squeezeInSlices(form));
      // fish breaks a long line itself, so an echo may go on in the next row.
      const goesOn = reply.length === 0 && bare[0] && echo.startsWith(bare[0]);
      if (bare.includes(echo)) echoes.shift();
      else if (goesOn) echoes[0] = echo.slice(bare[0]?.length);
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
