import type { Notes } from "../host/host.js";
import { FlickmuxError } from "../protocol/errors.js";
import type { KeyStamp } from "../protocol/key-queue.js";
import type { RequestOf } from "../protocol/methods.js";
import type { AgentStatus } from "../protocol/state.js";
import { isByHand } from "../screen/keys.js";

const key = "typists";
const mostTypists = 50;

/** Keys that were kept during an outage were meant for the screen that the user then saw. */
export function refuseIfChanged(now: AgentStatus, seen: NonNullable<KeyStamp["seen"]>): void {
  if (now.pid === null || now.pid !== seen.pid)
    throw new FlickmuxError("agent_not_running", `${now.name} has ended since they were typed.`);
  if (now.dialog !== null && now.dialog !== seen.dialog)
    throw new FlickmuxError("refused", `${now.name} has opened a dialog since they were typed.`);
}

/** Late keys say nothing of where the user is now, and nor does what a terminal says by itself. */
export function showsPresence({ data, stamp }: RequestOf<"terminal.write">): boolean {
  const text = typeof data === "string" ? data : Buffer.from(data.subarray(0, 256)).toString();
  return !stamp?.seen && isByHand(text.slice(0, 256));
}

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
