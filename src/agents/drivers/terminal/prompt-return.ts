import { printable } from "../../../screen/sequences.js";

const pasteOn = "\x1b[?2004h";
const longestPrompt = 1000;

/**
 * Watches output for a program's prompt to come back after a line. The screen alone cannot tell
 * once a job in the background has printed over it.
 */
export class PromptReturn {
  #since: "nothing" | "line-break" | "prompt" | "unknown" = "unknown";
  /** What a line editor drew as it last turned bracketed paste on. */
  #drawn = "";

  /** Between several lines a prompt shows too, so it then proves nothing. */
  entered(lines: number): void {
    this.#since = lines === 1 ? "nothing" : "unknown";
    this.#drawn = "";
  }

  /** `cue` gives what now stands before the cursor. */
  follow(data: string, cues: string[], cue: () => string): void {
    const at = data.lastIndexOf(pasteOn);
    // zsh draws its prompt before it turns pastes on, and bash after.
    if (at >= 0) this.#drawn = `${cue()}\n${data.slice(at, at + longestPrompt)}`;
    else if (this.#drawn !== "" && this.#drawn.length < longestPrompt)
      this.#drawn += data.slice(0, longestPrompt);

    if (this.#since === "prompt" || this.#since === "unknown") return;
    const lineBreak = data.indexOf("\n");
    if (this.#since === "nothing" && lineBreak < 0) return;
    const rest = this.#since === "nothing" ? data.slice(lineBreak) : `\n${data}`;
    const returned = cues.some((one) => rest.includes(one) && printable(rest).includes(`\n${one}`));
    this.#since = returned ? "prompt" : "line-break";
  }

  get seen(): boolean {
    return this.#since === "prompt" || /[$#%❯➜] /.test(printable(this.#drawn));
  }
}
