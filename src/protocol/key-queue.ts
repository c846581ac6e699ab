import { hasCode } from "./errors.js";

export interface KeyStamp {
  typist: string;
  seq: number;
  /** With keys that are late: the process that they were typed at. */
  pid?: number | null;
}

type Send<Data> = (agent: string, data: Data, stamp: KeyStamp) => Promise<unknown>;

interface Keys<Data> {
  agent: string;
  data: Data;
  seq: number;
  pid: number | null;
}

/** Keeps a front end's keys until a service has confirmed them, so that a restart loses none. */
export class KeyQueue<Data> {
  readonly #typist = crypto.randomUUID();
  readonly #unconfirmed = new Set<Keys<Data>>();
  #send: Send<Data> | null = null;
  #seq = 0;

  constructor(private readonly onLost: (error: Error) => void) {}

  /** `pid` is the agent's, as far as the front end knows. */
  type(agent: string, pid: number | null, data: Data): void {
    const keys = { agent, data, pid, seq: ++this.#seq };
    this.#unconfirmed.add(keys);
    this.#deliver(keys, {});
  }

  /** Null while there is no service. With a new one, the keys that wait go first. */
  connect(send: Send<Data> | null): void {
    this.#send = send;
    // No process has the id 0, so keys that were typed at none are refused.
    for (const keys of this.#unconfirmed) this.#deliver(keys, { pid: keys.pid ?? 0 });
  }

  #deliver(keys: Keys<Data>, late: Pick<KeyStamp, "pid">): void {
    this.#send?.(keys.agent, keys.data, { typist: this.#typist, seq: keys.seq, ...late }).then(
      () => this.#unconfirmed.delete(keys),
      (error: Error) => {
        if (!hasCode(error, "not_running") && this.#unconfirmed.delete(keys)) this.onLost(error);
      },
    );
  }
}
