import { limits } from "../protocol/limits.js";
import { Screen } from "../screen/screen.js";

/** What a program printed during one turn, less the echo of the prompt and its next `$ `. */
export class Transcript {
  /** False while the user is still typing the prompt. */
  submitted: boolean;
  #output = "";
  #cut = false;
  readonly #cols: number;
  /** What stood before the cursor when the turn began, such as `>>> `. */
  readonly #cue: string;

  /** `prompt` is null when the user types it, and its echo is then the only record of it. */
  constructor(
    screen: Screen,
    private readonly prompt: string | null,
  ) {
    const { active } = screen.terminal.buffer;
    this.submitted = prompt !== null;
    this.#cols = screen.terminal.cols;
    this.#cue =
      active.getLine(active.baseY + active.cursorY)?.translateToString(false, 0, active.cursorX) ??
      "";
  }

  append(data: string): void {
    this.#output += data;
    if (this.#output.length < 2 * limits.printedChars) return;
    this.#output = this.#output.slice(-limits.printedChars);
    this.#cut = true;
  }

  read(): { prompt: string; reply: string } {
    // Replaying it resolves progress bars, line editing and colours as the user saw them.
    const screen = new Screen(this.#cols, 50, limits.printedLines);
    screen.write(this.#cue + this.#output);
    const { active } = screen.terminal.buffer;
    const cut = this.#cut || active.baseY >= limits.printedLines;
    const waitsOnLine = active.cursorX > 0;
    const lines = screen
      .text()
      .split("\n")
      .map((line) => line.trimEnd());
    screen.dispose();

    const cue = this.#cue.trimEnd();
    const afterCue = (line: string): string =>
      line.startsWith(this.#cue) || line === cue ? line.slice(this.#cue.length) : line;
    // A shell's cue changes with its folder, but keeps its last character.
    if (waitsOnLine && cue !== "" && lines.at(-1)?.endsWith(cue.slice(-1))) lines.pop();
    if (cut)
      return {
        prompt: this.prompt ?? "…",
        reply: ["[earlier output cut]", ...lines.slice(1)].join("\n"),
      };

    const prompt = this.prompt ?? afterCue(lines[0] ?? "");
    const echoes = prompt.split("\n").map(squeeze);
    const reply = lines
      .map((line, index) => (index === 0 ? afterCue(line) : line))
      .filter((line) => {
        const echo = echoes[0];
        const bare = [line, afterCue(line), line.replace(/^(\.{3}|>)( |$)/, "")];
        return !(bare.some((text) => squeeze(text) === echo) && echoes.shift() !== undefined);
      });
    return { prompt, reply: reply.join("\n").replace(/^\n+/, "").trimEnd() };
  }
}

/** A terminal echoes a tab as spaces. */
function squeeze(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
