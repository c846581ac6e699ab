import { printable } from "../../../screen/sequences.js";

const pasteOn = "\x1b[?2004h";
const longestPrompt = 1000;

export interface PromptReturnState {
  since: "nothing" | "line-break" | "prompt" | "unknown";
  /** What a line editor drew as it last turned bracketed paste on. */
  drawn: string;
}

/**
 * Watches output for a program's prompt to come back after a line. The screen alone cannot tell
 * once a job in the background has printed over it.
 */
export class PromptReturn {
  constructor(readonly state: PromptReturnState = { since: "unknown", drawn: "" }) {}

  /** Between several lines a prompt shows too, so it then proves nothing. */
  entered(lines: number): void {
    this.state.since = lines === 1 ? "nothing" : "unknown";
    this.state.drawn = "";
  }

  /** `cue` gives what now stands before the cursor. */
  follow(data: string, cues: string[], cue: () => string): void {
    // Looking from the end is slow, and a flood has none.
    const at = data.includes(pasteOn) ? data.lastIndexOf(pasteOn) : -1;
    // zsh draws its prompt before it turns pastes on, and bash after.
    if (at >= 0) this.state.drawn = `${cue()}\n${data.slice(at, at + longestPrompt)}`;
    else if (this.state.drawn !== "" && this.state.drawn.length < longestPrompt)
      this.state.drawn += data.slice(0, longestPrompt);

    if (this.state.since === "prompt" || this.state.since === "unknown") return;
    const lineBreak = data.indexOf("\n");
    if (this.state.since === "nothing" && lineBreak < 0) return;
    const rest = this.state.since === "nothing" ? data.slice(lineBreak) : `\n${data}`;
    const returned = cues.some((one) => rest.includes(one) && printable(rest).includes(`\n${one}`));
    this.state.since = returned ? "prompt" : "line-break";
  }

  get seen(): boolean {
    return this.state.since === "prompt" || /[$#%❯➜] /.test(printable(this.state.drawn));
  }
}
