// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject
import { plainKeys } from "../screen/keys.js";
import { printable } from "../screen/sequences.js";

const pasteStart = "\x1b[200~";
const pasteEnd = "\x1b[201~";
const token = /\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[@-~]|\x1b[^\x1b]?|./suy;
/** The start of a sequence, which a read may end in. An Esc that comes all alone is the key. */
const unfinished = /^\x1b\[[0-?]*[ -/]*$/;

/** A key is in its plain form. */
export type Input = { key: string } | { pasted: string };

/** Splits what a terminal sends into keys and whole pastes. */
export class Keys {
  #held = "";

  read(more: string): Input[] {
    const data = this.#held + more;
    const inputs: Input[] = [];
    let at = 0;
    while (at < data.length) {
      if (data.startsWith(pasteStart, at)) {
        const end = data.indexOf(pasteEnd, at);
        if (end < 0) break;
        const pasted = data.slice(at + pasteStart.length, end);
        inputs.push({ pasted: printable(pasted.replace(/\r\n?/g, "\n")) });
        at = end + pasteEnd.length;
        continue;
      }
      if (data.length - at < 32 && unfinished.test(data.slice(at))) break;
      token.lastIndex = at;
      const sent = token.exec(data)?.[0] ?? data.charAt(at);
      at += sent.length;
      const key = plainKeys(sent);
      if (key) inputs.push({ key });
    }
    this.#held = data.slice(at);
    return inputs;
  }
}
