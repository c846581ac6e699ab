import { TerminalStream } from "../../client/terminal-stream.js";
import { FlickmuxError, hasCode, toFailure } from "../../protocol/errors.js";
import type { RequestId, ServiceFrame } from "../../protocol/frames.js";
import type { KeyStamp } from "../../protocol/key-queue.js";
import type { RequestOf } from "../../protocol/methods.js";
import type { Endpoints } from "../../transport/connection-file.js";
import { ControlSocket } from "../../transport/control-socket.js";
import type { Answer } from "./messages.js";

interface Outlet {
  /** Of a request of this method. */
  onAnswer(answer: Answer, method: string): void;
  onFrame(stream: number, payload: unknown): void;
}

/**
 * One near client's connection to the far service. Its keys take the host's bypass, as those of a
 * terminal on this machine would, and the service is told their stamps afterwards.
 */
export class FarChannel {
  readonly closed: Promise<void>;
  readonly #socket: ControlSocket;
  readonly #pending = new Map<
    RequestId | null,
    { resolve(payload: unknown): void; reject(error: unknown): void }
  >();
  readonly #streams = new Map<unknown, TerminalStream>();
  /** Of the keys that have taken the bypass, and that the host has yet to answer. */
  readonly #unstamped = new Set<KeyStamp>();
  /** Settles when the last request that waits behind such keys has gone. */
  #held: Promise<unknown> | null = null;
  #lastId = 0;

  constructor(
    endpoints: Endpoints,
    private readonly outlet: Outlet,
  ) {
    this.#socket = new ControlSocket(endpoints, (frame) => this.#receive(frame));
    this.closed = this.#socket.closed;
  }

  request(id: number, method: string, payload: object): void {
    const send = (): void => {
      this.#send(id, method, payload).then(
        (result) => this.outlet.onAnswer({ type: "response", id, payload: result }, method),
        (error: unknown) => {
          // The link is about to close, which tells the near side to try again.
          if (hasCode(error, "not_running")) return;
          this.outlet.onAnswer({ type: "error", id, payload: toFailure(error) }, method);
        },
      );
    };
    const before = this.#held ?? (method === "terminal.write" ? null : this.#bypassing);
    if (!before) {
      send();
      return;
    }
    const held = before
      .then(() => this.#bypassing)
      .then(() => {
        if (this.#held === held) this.#held = null;
        send();
      });
    this.#held = held;
  }

  /** Keys on the bypass may be sent again over the next link, so their stamps or answers get out first. */
  async close(): Promise<void> {
    const stamps = [...this.#unstamped].map((stamp) => this.#stamp(stamp));
    await Promise.all([this.#held, this.#bypassing]);
    await Promise.race([
      Promise.all([...stamps, this.#ask("service.get", {}).catch(() => {})]),
      this.closed,
    ]);
    for (const stream of this.#streams.values()) stream.abandon();
    this.#socket.close();
  }

  get #bypassing(): Promise<unknown> | null {
    const waits = [...this.#streams.values()].flatMap(({ bypassing }) => bypassing ?? []);
    return waits.length > 0 ? Promise.all(waits) : null;
  }

  #send(id: number, method: string, payload: object): Promise<unknown> {
    if (method === "terminal.open") return this.#open(id, payload as RequestOf<typeof method>);
    const fields = payload as RequestOf<"terminal.write"> & RequestOf<"terminal.resize">;
    const stream = this.#streams.get(fields.stream);
    if (stream && method === "terminal.write") return this.#type(stream, fields);
    if (stream && method === "terminal.resize")
      return stream.resize({ cols: fields.cols, rows: fields.rows });
    if (stream && method === "terminal.close") return stream.close();
    return this.#ask(method, payload);
  }

  async #open(id: number, request: RequestOf<"terminal.open">): Promise<unknown> {
    const pass = (payload: unknown): void => this.outlet.onFrame(id, payload);
    const stream = new TerminalStream(
      // Credit is for the front end to give.
      {
        request: async (method, payload) =>
          method === "terminal.credit" || this.#ask(method, payload),
      },
      { id, workspace: request.workspace ?? "" },
      { onChunk: pass, onNews: pass, onBypassed: (stamp) => this.#unstamped.add(stamp) },
    );
    stream.begin();
    this.#streams.set(id, stream);
    void stream.closed.then(() => this.#streams.delete(id));
    return this.#ask("terminal.open", { ...request, bypass: true }, id).catch((error: unknown) => {
      stream.abandon();
      throw error;
    });
  }

  async #type(
    stream: TerminalStream,
    { agent, data, stamp }: RequestOf<"terminal.write">,
  ): Promise<unknown> {
    const keyStamp = (stamp ?? undefined) as KeyStamp | undefined;
    try {
      const answer = await stream.write(agent, data, keyStamp);
      if (keyStamp && this.#unstamped.has(keyStamp)) void this.#stamp(keyStamp);
      return answer;
    } finally {
      if (keyStamp) this.#unstamped.delete(keyStamp);
    }
  }

  #stamp({ typist, seq }: KeyStamp): Promise<unknown> {
    return this.#ask("terminal.stamp", { typist, seq }).catch(() => {});
  }

  #ask(method: string, payload: object, id: RequestId = `own ${++this.#lastId}`): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#pending.set(id, { resolve, reject });
      this.#socket.send({ type: "request", id, method, payload }).catch(reject);
    }).finally(() => this.#pending.delete(id));
  }

  #receive(frame: ServiceFrame): void {
    if (frame.type === "stream") this.#streams.get(frame.id)?.receive(frame.payload);
    else if (frame.type === "response") this.#pending.get(frame.id)?.resolve(frame.payload);
    else if (frame.type === "error")
      this.#pending
        .get(frame.id)
        ?.reject(new FlickmuxError(frame.payload.code, frame.payload.message));
  }
}
