// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject

/** Ctrl-]. The coding agents, shells and tmux leave it almost unused. */
const prefix = "\x1d";
const pasteStart = "\x1b[200~";
const pasteEnd = "\x1b[201~";

/** One key: an escape sequence, a UTF-8 character read as Latin-1, or a single byte. */
const keyPattern = /\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|[\xc2-\xf4][\x80-\xbf]*|./sy;

export function splitKeys(bytes: string): string[] {
  return bytes.match(new RegExp(keyPattern, "gs")) ?? [];
}

export type Input =
  /** For the agent. `continued` marks the later parts of a paste that came in several reads. */
  | { type: "typed"; bytes: string; continued: boolean }
  | { type: "prefix" }
  | { type: "command"; key: string }
  | { type: "focus"; focused: boolean; bytes: string };

/** Splits what the terminal sends, one byte a character, into the agent's input and flickmux's. */
export class KeyReader {
  #afterPrefix = false;
  /** The end of the paste so far, since its closing sequence may span two reads. Null outside one. */
  #pasteTail: string | null = null;

  read(bytes: string): Input[] {
    const inputs: Input[] = [];
    const continued = this.#pasteTail !== null;
    const type = (typed: string): void => {
      const last = inputs.at(-1);
      if (last?.type === "typed") last.bytes += typed;
      else inputs.push({ type: "typed", bytes: typed, continued: continued && !last });
    };

    for (let at = 0; at < bytes.length; ) {
      if (this.#pasteTail !== null) {
        const pasted = this.#takePaste(this.#pasteTail, bytes.slice(at));
        type(pasted);
        at += pasted.length;
        continue;
      }
      keyPattern.lastIndex = at;
      const key = keyPattern.exec(bytes)?.[0] ?? bytes.charAt(at);
      at += key.length;

      if (key === "\x1b[I" || key === "\x1b[O") {
        inputs.push({ type: "focus", focused: key === "\x1b[I", bytes: key });
        continue;
      }
      const afterPrefix = this.#afterPrefix;
      this.#afterPrefix = key === prefix && !afterPrefix;
      if (key === pasteStart) this.#pasteTail = "";

      if (this.#afterPrefix) inputs.push({ type: "prefix" });
      else if (afterPrefix && key !== prefix && key !== pasteStart)
        inputs.push({ type: "command", key });
      else type(key);
    }
    return inputs;
  }

  #takePaste(tail: string, bytes: string): string {
    const end = (tail + bytes).indexOf(pasteEnd);
    this.#pasteTail = end < 0 ? (tail + bytes).slice(1 - pasteEnd.length) : null;
    return end < 0 ? bytes : bytes.slice(0, end + pasteEnd.length - tail.length);
  }
}
