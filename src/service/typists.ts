import type { Notes } from "../host/host.js";
import type { KeyStamp } from "../protocol/key-queue.js";

const key = "typists";
const mostTypists = 50;

/** How far each front end's keys have got, so that those it sends again are typed only once. */
export class Typists {
  readonly #reached: Map<string, number>;

  constructor(private readonly notes: Notes) {
    this.#reached = new Map(notes.inherited.get(key) as [string, number][] | undefined);
  }

  isRepeat({ typist, seq }: KeyStamp): boolean {
    return seq <= (this.#reached.get(typist) ?? 0);
  }

  /** The note reaches the host together with the keys, or neither does. */
  typed({ typist, seq }: KeyStamp): void {
    this.#reached.delete(typist);
    this.#reached.set(typist, seq);
    const [oldest = ""] = this.#reached.keys();
    if (this.#reached.size > mostTypists) this.#reached.delete(oldest);
    this.notes.note(key, () => [...this.#reached]);
  }
}
