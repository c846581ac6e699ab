import { hasCode } from "./errors.js";
import type { AgentStatus } from "./state.js";

/** The agent as the user saw it. */
type Seen = Pick<AgentStatus, "pid" | "dialog">;

export interface KeyStamp {
  typist: string;
  seq: number;
  /** Only with keys that are late. */
  seen?: Seen | null;
}

type Send<Data> = (agent: string, data: Data, stamp: KeyStamp) => Promise<unknown>;

interface Keys<Data> {
  agent: string;
  data: Data;
  seq: number;
  seen: Seen;
  typedAt: number;
}

/** After this long, the user no longer expects them to arrive. */
const keptMs = 60_000;

/** Keeps a front end's keys until a service has confirmed them, so that a restart loses none. */
export class KeyQueue<Data> {
  readonly #typist = crypto.randomUUID();
  readonly #unconfirmed = new Set<Keys<Data>>();
  #send: Send<Data> | null = null;
  #seq = 0;

  constructor(private readonly onLost: (why: string, agent: string, data: Data) => void) {}

  get isEmpty(): boolean {
    return this.#unconfirmed.size === 0;
  }

  /** With `isLate`, they were typed in an outage and have waited elsewhere. */
  type({ id: agent, pid, dialog }: Seen & { id: string }, data: Data, isLate = false): void {
    const keys = { agent, data, seen: { pid, dialog }, seq: ++this.#seq, typedAt: Date.now() };
    this.#unconfirmed.add(keys);
    this.#deliver(keys, isLate ? { seen: keys.seen } : {});
  }

  /** Null while there is no service. With a new one, the keys that wait go first. */
  connect(send: Send<Data> | null): void {
    this.#send = send;
    const waiting = [...this.#unconfirmed];
    // All or none: the end of a line must not arrive without its beginning.
    const isStale = waiting.some(({ typedAt }) => Date.now() - typedAt > keptMs);
    for (const keys of send ? waiting : []) {
      if (isStale) this.#lose(keys, "the service was away for over a minute.");
      else this.#deliver(keys, { seen: keys.seen });
    }
  }

  /** None of the keys that wait is sent again. */
  giveUp(why: string): void {
    for (const keys of [...this.#unconfirmed]) this.#lose(keys, why);
  }

  #deliver(keys: Keys<Data>, late: Pick<KeyStamp, "seen">): void {
    this.#send?.(keys.agent, keys.data, { typist: this.#typist, seq: keys.seq, ...late }).then(
      () => this.#unconfirmed.delete(keys),
      (error: Error) => hasCode(error, "not_running") || this.#lose(keys, error.message),
    );
  }

  #lose(keys: Keys<Data>, why: string): void {
    if (this.#unconfirmed.delete(keys)) this.onLost(why, keys.agent, keys.data);
  }
}
