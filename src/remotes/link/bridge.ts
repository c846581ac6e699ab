import { Socket } from "node:net";
import type { Writable } from "node:stream";
import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import type { Client } from "../../client/client.js";
import { directReader } from "../../platform/direct-reader.js";
import { optimiseEarly } from "../../platform/eager-compiler.js";
import { manifest } from "../../platform/installation.js";
import { type ErrorCode, toFailure } from "../../protocol/errors.js";
import { carryAnswer, carryRequests } from "./back-channel.js";
import { FarChannel } from "./far-channel.js";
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

/** For the keys that are under way to be accounted for, and for its last words to leave. */
const partingMs = 5000;
const farewells: { [Code in ErrorCode]?: Farewell } = {
  not_running: "gone",
  unknown_method: "outdated",
};

/** The far end of a link, on stdin and stdout. To its own service, each channel is one more client. */
export class Bridge {
  /** Settles when the process is to exit. */
  readonly ended: Promise<void>;
  readonly #output: Writable = process.stdout;
  readonly #wire: Wire<FromFar>;
  readonly #channels = new Map<number, FarChannel>();
  #client: Client | undefined;
  #isParting = false;
  #end!: () => void;

  constructor(
    /** Null if the service has been stopped, and is to stay so. */
    private readonly reach: (start: boolean) => Promise<Client | null>,
  ) {
    this.ended = new Promise((resolve) => {
      this.#end = resolve;
    });
    const hangUp = (): void => void this.#part(null);
    // The command's own listener would exit at once.
    this.#output.removeAllListeners("error").on("error", hangUp).write(marker);
    this.#wire = new Wire(this.#output, {
      onMessage: (message) => this.#isParting || this.#receive(message as FromNear),
      onBroken: hangUp,
    });
    const onread = directReader((bytes) => this.#wire.receive(Buffer.from(bytes)));
    const options = { fd: 0, readable: true, writable: false, onread };
    new Socket(options).on("end", hangUp).on("error", hangUp);
  }

  #receive(message: FromNear): void {
    if (message.type === "request") {
      this.#channel(message.channel).request(message.id, message.method, message.payload);
      if (message.method === "terminal.write") optimiseEarly(true);
    } else if (message.type === "leave") {
      void this.#channels.get(message.channel)?.close();
      this.#channels.delete(message.channel);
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

  #channel(number: number): FarChannel {
    const known = this.#channels.get(number);
    if (known) return known;
    const client = this.#client;
    if (!client) throw new Error("a request before the hello.");
    const channel = new FarChannel(client.connection, {
      onFrame: (id, payload) => this.#wire.send({ type: "stream", id, payload }),
      onAnswer: (answer, method) => {
        if (method.startsWith("terminal.")) this.#answer(answer);
        else client.catchUp().then(() => this.#answer(answer), this.#fail);
      },
    });
    this.#channels.set(number, channel);
    void channel.closed.then(() => (this.#channels.has(number) ? this.#bye("gone") : undefined));
    return channel;
  }

  #answer(answer: Answer): void {
    try {
      this.#wire.send(answer);
    } catch (error) {
      this.#wire.send({ type: "error", id: answer.id, payload: toFailure(error) });
    }
  }

  readonly #fail = (error: unknown): Promise<void> => {
    const { code, message } = toFailure(error);
    return this.#bye(farewells[code] ?? "failed", message);
  };

  #bye(why: Farewell, message?: string): Promise<void> {
    return this.#part({ type: "bye", why, message });
  }

  /** With no last words, the near side is gone. */
  async #part(last: FromFar | null): Promise<void> {
    if (this.#isParting) return;
    this.#isParting = true;
    void delay(partingMs).then(this.#end);
    await Promise.all([...this.#channels.values()].map((channel) => channel.close()));
    if (last) {
      await nextTurn();
      this.#wire.send(last);
      await new Promise((written) => this.#output.write("", written));
    }
    this.#end();
  }
}
