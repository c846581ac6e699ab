import { FlickmuxError } from "../../protocol/errors.js";
import type { ParsedRequestOf, ResponseOf } from "../../protocol/methods.js";
import type { Peer } from "../../transport/control-server.js";

type Mail = ResponseOf<"remote.listen">;

/** One bridge, as its service sees it: the way to the machine that has joined this one. */
export class WayBack {
  readonly #pending = new Map<
    number,
    { resolve(payload: unknown): void; reject(error: Error): void }
  >();
  #mail: Mail = { requests: [], cancelled: [] };
  #listener: ((mail: Mail) => void) | null = null;
  #lastId = 0;

  constructor(
    readonly name: string,
    /** Tells two machines of one name apart. */
    readonly identity: string,
    readonly peer: Peer,
  ) {}

  request(method: string, payload: object, signal: AbortSignal): Promise<unknown> {
    const id = ++this.#lastId;
    const cancel = (): void => {
      this.#pending.get(id)?.reject(new FlickmuxError("refused", "Its client has gone."));
      this.#mail.cancelled.push(id);
      this.#deliver();
    };
    signal.addEventListener("abort", cancel);
    return new Promise((resolve, reject) => {
      this.#pending.set(id, { resolve, reject });
      this.#mail.requests.push({ id, method, payload });
      this.#deliver();
    }).finally(() => {
      this.#pending.delete(id);
      signal.removeEventListener("abort", cancel);
    });
  }

  listen(): Promise<Mail> {
    return new Promise((resolve) => {
      this.#listener = resolve;
      this.#deliver();
    });
  }

  settle({ id, answer, error }: ParsedRequestOf<"remote.answer">): void {
    const pending = this.#pending.get(id);
    if (error) pending?.reject(new FlickmuxError(error.code, `On ${this.name}: ${error.message}`));
    else pending?.resolve(answer);
  }

  close(): void {
    const message = `${this.name} is out of reach. The request may have arrived.`;
    for (const { reject } of this.#pending.values())
      reject(new FlickmuxError("unreachable", message));
  }

  #deliver(): void {
    const { requests, cancelled } = this.#mail;
    if (!this.#listener || requests.length + cancelled.length === 0) return;
    this.#listener(this.#mail);
    this.#listener = null;
    this.#mail = { requests: [], cancelled: [] };
  }
}
