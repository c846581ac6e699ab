// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject

/** An old-style mouse report has three more bytes, which may have been read as fewer characters. */
const keys = /\x1b\[M[^\x00-\x1f]{0,3}|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b.|./gsu;
/** Up, Down, Ctrl-P, Ctrl-N, Ctrl-R, Ctrl-Y and Tab can put any amount of text on the line. */
const recalls = /^(?:\x1b[[O][AB]|[\x10\x0e\x12\x19\t])$/;
/** Focus and mouse reports come from the terminal, not from the user's hands on the input. */
const reports = /^\x1b\[(?:[IO]|<[\d;]*m|<?[\d;]*M.*)$/s;
/** The left button going down, with any modifiers, in the new style of report and in the old. */
const click = /\x1b\[(?:<(?:0|4|8|12|16|20|24|28);\d+;\d+M|M[ $(,048<])/;

export function hasClick(typed: string): boolean {
  return click.test(typed);
}

export function isPlainText(typed: string): boolean {
  return !/[\x00-\x1f\x7f]/.test(typed);
}

export interface InputBoxState {
  length: number;
  pasting: boolean;
  /** When the user last pressed a key that no prompt has accounted for. */
  touchedAt: number | null;
}

/** Follows the user's keys to know whether they have left text on the agent's input line. */
export class InputBox {
  constructor(readonly state: InputBoxState = { length: 0, pasting: false, touchedAt: null }) {}

  /** A checkpoint tells whether there is text on the line, but not how much. */
  static from(state: InputBoxState | undefined): InputBox {
    return new InputBox(state && { ...state, length: state.length && Number.MAX_SAFE_INTEGER });
  }

  get touchedAt(): number | null {
    return this.state.touchedAt;
  }

  /** When in doubt, true: waiting costs less than typing over someone's words. */
  get halfTyped(): boolean {
    return this.state.length > 0;
  }

  /** Returns whether the keys submitted a line that had text on it. */
  press(typed: string, now: number): boolean {
    let submitted = false;
    for (const [key] of typed.matchAll(keys)) {
      if (reports.test(key)) continue;
      this.state.touchedAt = now;
      if (key === "\x1b[200~" || key === "\x1b[201~") {
        this.state.pasting = key === "\x1b[200~";
      } else if (this.state.pasting || !/^[\x00-\x1f\x7f]/.test(key)) {
        this.state.length++;
      } else if (key === "\r" || key === "\n") {
        submitted ||= this.halfTyped;
        this.state.length = 0;
      } else if (key === "\x03" || key === "\x15") {
        this.state.length = 0;
      } else if (key === "\x7f" || key === "\b") {
        this.state.length = Math.max(0, this.state.length - 1);
      } else if (recalls.test(key)) {
        this.state.length = Number.MAX_SAFE_INTEGER;
      }
    }
    return submitted;
  }

  /** The last keys went to a dialog, not to the line. */
  forgetText(): void {
    this.state.length = 0;
  }

  /** The line was seen to be empty. */
  clear(): void {
    this.state.length = 0;
    this.state.touchedAt = null;
  }
}
