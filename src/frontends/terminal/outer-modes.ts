import { asKittyKey, isRelease, plainKeys } from "../../screen/keys.js";
import type { Screen } from "../../screen/screen.js";
import { mouseModes } from "../../screen/snapshot.js";

export interface Wanted {
  /** That of the agent that keys go to, unless it has exited. */
  screen: Screen | null;
  mouse: keyof typeof mouseModes | "none";
  /** For an agent that has set none. */
  title: string;
  hasKittyKeys: boolean | null;
}

const set = (mode: number, on = false): string => `\x1b[?${mode}${on ? "h" : "l"}`;
const osc = (body: string | undefined): string => (body ? `\x1b]${body}\x07` : "");
/** Keys that were pressed before a change of modes may arrive this much after it. */
const inFlightMs = 500;

/**
 * The modes of the user's terminal. It is given those of the agent in view, and never an agent's own
 * output, so none can be left set.
 */
export class OuterModes {
  /** What it was last told, by subject. */
  #told: Record<string, string> = {};
  #keyboardFlags = 0;
  #otherKeys = 0;
  #encodedUntil = 0;

  /** The alternate screen, focus and theme reports, and the title put aside. `s` saves a mode. */
  enter(): string {
    return "\x1b[?1049h\x1b[22;0t\x1b[?1004h\x1b[?2031h\x1b[?7h\x1b[?1007s";
  }

  leave(): string {
    const usual = this.update({ screen: null, mouse: "none", title: "", hasKittyKeys: null });
    this.#told = {};
    const reports = "\x1b[?1004l\x1b[?2031l\x1b[?1007h\x1b[?1007r";
    return `\x1b[?2026l${usual}${reports}\x1b[?7h\x1b[0m\x1b[?25h\x1b[23;0t\x1b[?1049l`;
  }

  /** Output for what has changed. */
  update({ screen, mouse, title, hasKittyKeys }: Wanted): string {
    const { modes, wishes } = screen ?? {};
    const flags = wishes?.keyboardFlags ?? 0;
    // Where only modifyOtherKeys can tell Shift+Enter from Enter, its keys are translated.
    const otherKeys = wishes?.otherKeys || (flags && hasKittyKeys === false ? 2 : 0);
    const isAlternate = screen?.terminal.buffer.active.type === "alternate";
    const wanted: Record<string, string> = {
      cursorKeys: set(1, modes?.applicationCursorKeysMode),
      keypad: modes?.applicationKeypadMode ? "\x1b=" : "\x1b>",
      paste: set(2004, modes?.bracketedPasteMode),
      mouse:
        Object.values(mouseModes)
          .map((mode) => set(mode))
          .join("") +
        (mouse === "none" ? set(1006) : set(mouseModes[mouse], true) + set(1006, true)),
      // On its own screen, arrow keys from the wheel would walk through an agent's prompt history.
      wheel: set(1007, isAlternate && wishes?.alternateScroll),
      cursor: `\x1b[${wishes?.cursorStyle ?? 0} q`,
      title: osc(wishes?.labels.title ?? (title && `2;${title}`)),
      folder: osc(wishes?.labels.folder),
      progress: osc(wishes?.labels.progress ?? (this.#told.progress && "9;4;0")),
    };

    let output = "";
    for (const [subject, sequence] of Object.entries(wanted))
      if (sequence !== this.#told[subject]) output += sequence;
    this.#told = wanted;
    if (this.#keyboardFlags || this.#otherKeys) this.#encodedUntil = Date.now() + inFlightMs;
    if (flags !== this.#keyboardFlags)
      output += (this.#keyboardFlags ? "\x1b[<u" : "") + (flags ? `\x1b[>${flags}u` : "");
    if (otherKeys !== this.#otherKeys) output += otherKeys ? `\x1b[>4;${otherKeys}m` : "\x1b[>4m";
    [this.#keyboardFlags, this.#otherKeys] = [flags, otherKeys];
    return output;
  }

  /** A key from the terminal, in a form that the program on `screen` has asked for. */
  keyFor(key: string, { wishes: { keyboardFlags, otherKeys } }: Screen): string {
    if (!key.startsWith("\x1b[")) return key;
    const reportsReleases = 2;
    if (isRelease(key) && !(keyboardFlags & reportsReleases)) return "";
    if (keyboardFlags) return otherKeys ? key : asKittyKey(key);
    const isStale = this.#keyboardFlags || this.#otherKeys || Date.now() < this.#encodedUntil;
    return isStale && !otherKeys ? Buffer.from(plainKeys(key)).toString("latin1") : key;
  }
}
