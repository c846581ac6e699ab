// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject

const keys = /\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b.|./gsu;
/** Up, Down, Ctrl-P, Ctrl-N, Ctrl-R, Ctrl-Y and Tab can put any amount of text on the line. */
const recalls = /^(?:\x1b[[O][AB]|[\x10\x0e\x12\x19\t])$/;
/** Focus and mouse reports come from the terminal, not from the user's hands on the input. */
const reports = /^\x1b\[(?:[IO]|<[\d;]*[Mm])$/;

/** Follows the user's keys to know whether they have left text on the agent's input line. */
export class InputBox {
  #length = 0;
  #pasting = false;
  /** When the user last pressed a key that no prompt has accounted for. */
  touchedAt: number | null = null;

  /** When in doubt, true: waiting costs less than typing over someone's words. */
  get halfTyped(): boolean {
    return this.#length > 0;
  }

  /** Returns whether the keys submitted a line that had text on it. */
  press(typed: string, now: number): boolean {
    let submitted = false;
    for (const [key] of typed.matchAll(keys)) {
      if (reports.test(key)) continue;
      this.touchedAt = now;
      if (key === "\x1b[200~" || key === "\x1b[201~") {
        this.#pasting = key === "\x1b[200~";
      } else if (this.#pasting || !/^[\x00-\x1f\x7f]/.test(key)) {
        this.#length++;
      } else if (key === "\r" || key === "\n") {
        submitted ||= this.halfTyped;
        this.#length = 0;
      } else if (key === "\x03" || key === "\x15") {
        this.#length = 0;
      } else if (key === "\x7f" || key === "\b") {
        this.#length = Math.max(0, this.#length - 1);
      } else if (recalls.test(key)) {
        this.#length = Number.POSITIVE_INFINITY;
      }
    }
    return submitted;
  }

  /** The last keys went to a dialog, not to the line. */
  forgetText(): void {
    this.#length = 0;
  }

  /** The line was seen to be empty. */
  clear(): void {
    this.#length = 0;
    this.touchedAt = null;
  }
}
