// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject
import { isRelease, keyIdentity, plainKeys } from "../../screen/keys.js";
import { type Mouse, parseMouse } from "./mouse.js";

const pasteStart = "\x1b[200~";
const pasteEnd = "\x1b[201~";

/** A mouse report, a colour, another escape sequence, or a key with or without Alt: a UTF-8 character read as Latin-1, or a byte. */
const token =
  /\x1b\[M[^\x1b]{3}|\x1b\]\d+;[^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[@-~]|\x1b?(?:[\xc2-\xf4][\x80-\xbf]*|[^\x1b])|./sy;
/** The terminal's answers to our own queries. */
const answer = /^\x1b(?:\]\d|\[\?|\[6;\d+;\d+t)/;
/** The start of a sequence. An Esc that comes all alone is the key. */
const unfinished = /(?:\x1b\[[0-?]*[ -/]*|\x1b\](?:\d[^\x07\x1b]{0,64}\x1b?)?|(?<=.)\x1b)$/s;

export type Input =
  /** For the agent, as the terminal sent them. */
  | { type: "keys"; keys: string[] }
  /** `continued` marks the later parts of one that came in several reads. */
  | { type: "paste"; bytes: string; continued: boolean }
  | { type: "prefix" }
  /** The key after the prefix, in its plain form. */
  | { type: "command"; key: string }
  | { type: "mouse"; mouse: Mouse }
  | { type: "focus"; focused: boolean }
  | { type: "answer"; text: string };

/** What a key means, as text. */
export function meaningOf(key: string): string {
  return plainKeys(Buffer.from(key, "latin1").toString());
}

/** The wheel and a hovering pointer also reach a window that does not have the focus. */
export function isByHand(input: Input): boolean {
  if (input.type === "mouse") return input.mouse.action === "press";
  return (
    input.type !== "keys" || input.keys.some((key) => key.length === 1 || meaningOf(key) !== "")
  );
}

/** Splits what the terminal sends, one byte a character, into the agent's input and flickmux's. */
export class KeyReader {
  /** In its plain form. */
  prefix = "\x1d";
  #afterPrefix = false;
  /** The keys that flickmux has taken, whose releases it takes too. */
  readonly #taken = new Set<string>();
  /** The end of the paste so far, since its closing sequence may span two reads. Null outside one. */
  #pasteTail: string | null = null;
  #held = "";

  /** The last read ended inside a sequence, and `flush` is due unless the rest comes soon. */
  get isWaiting(): boolean {
    return this.#held !== "";
  }

  /** Text that comes now is for the agent. */
  get isIdle(): boolean {
    return this.#held === "" && this.#pasteTail === null && !this.#afterPrefix;
  }

  read(more: string): Input[] {
    const bytes = this.#held + more;
    const tail = bytes.slice(-100);
    const start = bytes.length > 1 ? tail.search(unfinished) : -1;
    this.#held = start < 0 ? "" : tail.slice(start);
    return this.#split(bytes.slice(0, bytes.length - this.#held.length));
  }

  flush(): Input[] {
    const held = this.#held;
    this.#held = "";
    return this.#split(held);
  }

  #split(bytes: string): Input[] {
    const inputs: Input[] = [];
    for (let at = 0; at < bytes.length; ) {
      const continued = this.#pasteTail !== null;
      if (continued || bytes.startsWith(pasteStart, at)) {
        const pasted = this.#takePaste(this.#pasteTail ?? "", bytes.slice(at));
        inputs.push({ type: "paste", bytes: pasted, continued });
        this.#afterPrefix = false;
        at += pasted.length;
        continue;
      }
      token.lastIndex = at;
      const key = token.exec(bytes)?.[0] ?? bytes.charAt(at);
      at += key.length;
      const input = this.#inputOf(key);
      const last = inputs.at(-1);
      if (input?.type === "keys" && last?.type === "keys") last.keys.push(key);
      else if (input) inputs.push(input);
    }
    return inputs;
  }

  #inputOf(key: string): Input | null {
    const isSequence = key.length > 1 && key.startsWith("\x1b");
    if (isSequence) {
      if (answer.test(key)) return { type: "answer", text: key };
      if (key === "\x1b[I" || key === "\x1b[O") return { type: "focus", focused: key === "\x1b[I" };
      const mouse = parseMouse(key);
      if (mouse) return { type: "mouse", mouse };
      if (isRelease(key) && this.#taken.delete(keyIdentity(key))) return null;
    }
    const meaning = isSequence ? plainKeys(key) : key;
    const afterPrefix = this.#afterPrefix;
    const isPrefix = meaning === this.prefix;
    // Pressed twice, it is for the agent.
    if (meaning === "" || afterPrefix === isPrefix) {
      this.#afterPrefix &&= meaning === "";
      if (meaning !== "" && this.#taken.size > 0) this.#taken.delete(keyIdentity(key));
      return { type: "keys", keys: [key] };
    }
    this.#afterPrefix = isPrefix;
    this.#taken.add(keyIdentity(key));
    return isPrefix ? { type: "prefix" } : { type: "command", key: meaning };
  }

  #takePaste(tail: string, bytes: string): string {
    const end = (tail + bytes).indexOf(pasteEnd);
    this.#pasteTail = end < 0 ? (tail + bytes).slice(1 - pasteEnd.length) : null;
    return end < 0 ? bytes : bytes.slice(0, end + pasteEnd.length - tail.length);
  }
}
