import type { Readable, Writable } from "node:stream";
import type { Client } from "../../client/client.js";
import { manifest } from "../../platform/installation.js";
import { type ErrorCode, toFailure } from "../../protocol/errors.js";
import type { ServiceFrame } from "../../protocol/frames.js";
import { ControlSocket } from "../../transport/control-socket.js";
import { carryAnswer, carryRequests } from "./back-channel.js";
import {
  type Answer,
  type Farewell,
  type FromFar,
  type FromNear,
  linkProtocol,
  marker,
  type NearHello,
} from "./messages.js";
import { Wire } from "./wire.js";

/** For its last words to leave. */
const partingMs = 1000;
const farewells: { [Code in ErrorCode]?: Farewell } = {
  not_running: "gone",
  unknown_method: "outdated",
};

/** The far end of a link. To its own service, each channel is one more client. */
export class Bridge {
  /** Settles when the process is to exit. */
  readonly ended: Promise<void>;
  readonly #wire: Wire<FromFar>;
  readonly #channels = new Map<number, ControlSocket>();
  /** The requests whose answers need not wait for events. */
  readonly #urgent = new Set<number>();
  #client: Client | undefined;
  #end!: () => void;

  constructor(
    input: Readable,
    private readonly output: Writable,
    /** Null if the service has been stopped, and is to stay so. */
    private readonly reach: (start: boolean) => Promise<Client | null>,
  ) {
    this.ended = new Promise((resolve) => {
      this.#end = resolve;
    });
    output.write(marker);
    this.#wire = new Wire(output, {
      onMessage: (message) => this.#receive(message as FromNear),
      onBroken: this.#end,
    });
    input.on("data", (bytes: Buffer) => this.#wire.receive(bytes));
    input.on("end", this.#end).on("error", this.#end);
  }

  #receive(message: FromNear): void {
    if (message.type === "request") {
      const { channel, id, method, payload } = message;
      if (method.startsWith("terminal.")) this.#urgent.add(id);
      this.#channel(channel)
        .send({ type: "request", id, method, payload })
        .catch((error: unknown) => this.#pass({ type: "error", id, payload: toFailure(error) }));
    } else if (message.type === "leave") {
      const socket = this.#channels.get(message.channel);
      this.#channels.delete(message.channel);
      socket?.close();
    } else if (message.type === "hello") {
      this.#greet(message).catch(this.#fail);
    } else if (this.#client) {
      carryAnswer(this.#client, message).catch(this.#fail);
    }
  }

  async #greet({ protocol, start, as: name, identity }: NearHello): Promise<void> {
    const hello = { type: "hello", protocol: linkProtocol, version: manifest.version } as const;
    if (protocol !== linkProtocol) return this.#part({ ...hello, epoch: null });
    const client = await this.reach(start);
    if (!client) return this.#bye("stopped");
    // A service from before an upgrade has neither method.
    await (name
      ? client.request("remote.join", { name, identity })
      : client.request("remote.list", {}));
    void client.closed.then(() => this.#bye("gone"));
    await client.follow(({ epoch }, event) => {
      if (this.#client) return this.#wire.send({ type: "event", event });
      this.#client = client;
      this.#wire.send({ ...hello, version: client.connection.version ?? hello.version, epoch });
    });
    if (name) await carryRequests(client, (message) => this.#wire.send(message));
  }

  #channel(channel: number): ControlSocket {
    const known = this.#channels.get(channel);
    if (known) return known;
    if (!this.#client) throw new Error("a request before the hello.");
    const socket = new ControlSocket(this.#client.connection, (frame) => this.#pass(frame));
    this.#channels.set(channel, socket);
    void socket.closed.then(() => this.#channels.has(channel) && this.#bye("gone"));
    return socket;
  }

  #pass(frame: ServiceFrame): void {
    if (frame.type === "ping") return;
    const answer = frame as Answer;
    if (frame.type === "stream" || this.#urgent.delete(answer.id)) this.#send(answer);
    else this.#client?.catchUp().then(() => this.#send(answer), this.#fail);
  }

  #send(answer: Answer): void {
    try {
      this.#wire.send(answer);
    } catch (error) {
      this.#wire.send({ type: "error", id: answer.id, payload: toFailure(error) });
    }
  }

  readonly #fail = (error: unknown): void => {
    const { code, message } = toFailure(error);
    this.#bye(farewells[code] ?? "failed", message);
  };

  #bye(why: Farewell, message?: string): void {
    this.#part({ type: "bye", why, message });
  }

  #part(last: FromFar): void {
    this.#wire.send(last);
    this.#wire.close();
    this.output.write("", () => this.#end());
    setTimeout(this.#end, partingMs);
  }
}
