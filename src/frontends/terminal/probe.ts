// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject
import { setTimeout as delay } from "node:timers/promises";
import type { Traits } from "../../client/index.js";

const colourNames = ["10", "11", "12", ...Array.from({ length: 16 }, (_, index) => `4;${index}`)];
/** Every terminal answers this, and in its turn. So it shows that no other answer is to come. */
const lastQuery = "\x1b[c";
const queries = `${colourNames.map((name) => `\x1b]${name};?\x07`).join("")}\x1b[?u`;
const colour = /^\x1b\](1[012]|4;\d{1,2});(rgba?:[\da-f/]{5,19})(?:\x07|\x1b\\)$/i;
/** An answer that takes longer still counts, but nothing waits for it. */
const patienceMs = 300;

/** Finds out what the user's terminal is like. */
export class Probe {
  traits: Traits = { colours: {} };
  /** Null until it has answered. */
  hasKittyKeys: boolean | null = null;
  onChange = (): void => {};
  #colours: Traits["colours"] = {};
  readonly #waiting: (() => void)[] = [];

  constructor(private readonly write: (output: string) => void) {}

  ask(): Promise<unknown> {
    this.write(queries);
    return this.#roundTrip();
  }

  /** Resolves when all that the terminal had sent before its modes changed has been read. */
  async drain(): Promise<void> {
    if (this.hasKittyKeys !== null) await this.#roundTrip();
  }

  take(answer: string): void {
    const [, name, value] = colour.exec(answer) ?? [];
    if (name && value) this.#colours[name] = value;
    else if (answer.endsWith("u")) this.hasKittyKeys = true;
    // It has turned light or dark.
    else if (answer.startsWith("\x1b[?997;")) void this.ask();
    else if (answer.endsWith("c")) {
      this.hasKittyKeys ??= false;
      const hasChanged = JSON.stringify(this.#colours) !== JSON.stringify(this.traits.colours);
      if (hasChanged) this.traits = { colours: { ...this.#colours } };
      this.#waiting.shift()?.();
      if (hasChanged) this.onChange();
    }
  }

  #roundTrip(): Promise<unknown> {
    this.write(lastQuery);
    const answered = new Promise<void>((resolve) => this.#waiting.push(resolve));
    const timely = new AbortController();
    const late = delay(patienceMs, null, timely).catch(() => {});
    return Promise.race([answered, late]).finally(() => timely.abort());
  }
}
