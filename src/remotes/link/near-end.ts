import { optimiseEarly } from "../../platform/eager-compiler.js";
import { type ErrorCode, errorCodes, FlickmuxError, toFailure } from "../../protocol/errors.js";
import { limits } from "../../protocol/limits.js";
import { farewell, otherProtocol, plain, quoting } from "./diagnosis.js";
import type { Channel, Dialling, Link } from "./link.js";
import { type Answer, type FromNear, linkProtocol, type NearHello } from "./messages.js";
import type { Ssh } from "./ssh.js";
import { Wire } from "./wire.js";

type Fields = Record<string, unknown>;

interface Pending {
  channel: number;
  resolve(payload: unknown): void;
  reject(error: FlickmuxError): void;
}

/** The link from the bridge's marker on. Nothing that it reads is taken on trust. */
export class NearEnd implements Link {
  version = "";
  epoch = "";
  readonly closed: Promise<string>;
  /** Settles if the service there answers. */
  readonly greeted: Promise<void>;
  readonly wire: Wire<FromNear>;
  readonly #pending = new Map<unknown, Pending>();
  readonly #streams = new Map<unknown, { channel: number; onFrame(payload: unknown): void }>();
  /** The other machine's own requests. */
  readonly #serving = new Map<unknown, AbortController>();
  #lastId = 0;
  #reason: string | null = null;
  #onClosed!: (reason: string) => void;
  #onGreeted!: () => void;

  constructor(
    private readonly ssh: Ssh,
    private readonly dialling: Dialling,
    hello: NearHello,
  ) {
    this.closed = new Promise((resolve) => {
      this.#onClosed = resolve;
    });
    this.greeted = new Promise((resolve) => {
      this.#onGreeted = resolve;
    });
    this.wire = new Wire(ssh.process.stdin, {
      onMessage: (message) => this.#receive(message as Fields),
      onBroken: (reason) => this.close(reason),
    });
    // What the shell said as it started is no reason for anything later.
    ssh.printed = "";
    void ssh.ended.then(() => this.close(`The connection has ended.${quoting(ssh.printed)}`));
    this.wire.send(hello);
  }

  channel(): Channel {
    const channel = ++this.#lastId;
    let isClosed = false;
    const request = (id: number, method: string, payload: object): Promise<unknown> =>
      new Promise((resolve, reject) => {
        if (isClosed || this.#reason) throw this.#lost("The request was not sent.");
        this.wire.send({ type: "request", channel, id, method, payload });
        if (this.#reason) throw this.#lost("The request was not sent.");
        this.#pending.set(id, { channel, resolve, reject });
        if (method === "terminal.write") optimiseEarly(true);
      });
    return {
      request: (method, payload) => request(++this.#lastId, method, payload),
      openStream: (payload, onFrame) => {
        const id = ++this.#lastId;
        this.#streams.set(id, { channel, onFrame });
        const opened = request(id, "terminal.open", payload);
        return { id, opened, forget: () => void this.#streams.delete(id) };
      },
      close: () => {
        isClosed = true;
        this.wire.send({ type: "leave", channel });
        this.#abandon(channel);
      },
    };
  }

  close(reason = "This machine has closed the connection."): void {
    if (this.#reason) return;
    this.#reason = reason;
    this.wire.close();
    this.ssh.end();
    this.#onClosed(reason);
    this.#abandon();
    for (const serving of this.#serving.values()) serving.abort();
  }

  /** With no channel, all. */
  #abandon(only?: number): void {
    for (const [id, { channel }] of this.#streams)
      if (channel === (only ?? channel)) this.#streams.delete(id);
    for (const [id, { channel, reject }] of this.#pending) {
      if (channel !== (only ?? channel)) continue;
      this.#pending.delete(id);
      reject(this.#lost("The request may have arrived."));
    }
  }

  #lost(fate: string): FlickmuxError {
    const words = [`${this.dialling.name} is out of reach.`, fate, this.#reason];
    return new FlickmuxError("unreachable", words.join(" ").trim());
  }

  #receive(message: Fields): void {
    const { type, id, payload } = message;
    if (type === "stream") this.#streams.get(id)?.onFrame(payload);
    else if (type === "bye") this.close(farewell(this.dialling, message.why, message.message));
    else if (!this.epoch) this.#greet(message);
    else if (type === "response" || type === "error") this.#settle(message);
    else if (type === "event") this.dialling.onEvent(message.event ?? null);
    else if (type === "request") this.#serve(message);
    else if (type === "cancel") this.#serving.get(id)?.abort();
    else throw new Error("a message of no known type.");
  }

  #greet({ type, protocol, version, epoch }: Fields): void {
    if (type !== "hello") throw new Error("it did not begin with a hello.");
    if (protocol !== linkProtocol) {
      this.close(otherProtocol(protocol, version));
      return;
    }
    this.version = plain(version);
    this.epoch = plain(epoch);
    if (!this.epoch) throw new Error("its hello names no service.");
    this.#onGreeted();
  }

  #settle({ type, id, payload }: Fields): void {
    const pending = this.#pending.get(id);
    if (type === "response") pending?.resolve(payload);
    else pending?.reject(errorOf(payload as Fields));
    this.#pending.delete(id);
  }

  #serve({ id, method, payload }: Fields): void {
    if (typeof id !== "number" || this.#serving.has(id))
      throw new Error("a request with no new id.");
    const fail = (error: unknown): void => answer({ type: "error", id, payload: toFailure(error) });
    const answer = (message: Answer): void => this.wire.send(message);
    if (this.#serving.size >= limits.visitorRequests) {
      fail(new FlickmuxError("refused", "Too many requests are waiting already."));
      return;
    }
    const serving = new AbortController();
    this.#serving.set(id, serving);
    void (async () => this.dialling.onRequest(method, payload, serving.signal))()
      .then((result) => answer({ type: "response", id, payload: result }))
      .catch(fail)
      .catch((error: unknown) => this.close(toFailure(error).message))
      .finally(() => this.#serving.delete(id));
  }
}

function errorOf({ code, message }: Fields): FlickmuxError {
  if (typeof code !== "string" || typeof message !== "string")
    throw new Error("an error with no code or message.");
  return new FlickmuxError(
    Object.hasOwn(errorCodes, code) ? (code as ErrorCode) : "internal",
    message,
  );
}
