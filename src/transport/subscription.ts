import { randomUUID } from "node:crypto";
import { Subscriber } from "zeromq";
import { decode } from "../protocol/codec.js";
import { asClient } from "./curve.js";

/** A SUB socket. It reconnects by itself when the publisher restarts. */
export class Subscription<Message extends { topic: string }> {
  /** A topic that nobody publishes. It sorts last, so the publisher hears of it after the others. */
  readonly marker: string = `~${randomUUID()}`;
  readonly #socket = new Subscriber({
    linger: 0,
    reconnectInterval: 20,
    reconnectMaxInterval: 200,
  });

  constructor(
    endpoint: string,
    prefix: string,
    onMessage: (message: Message) => void,
    key?: string,
  ) {
    this.#socket.subscribe(prefix, this.marker);
    Object.assign(this.#socket, asClient(key)).connect(endpoint);
    void this.#receive(onMessage);
  }

  close(): void {
    this.#socket.close();
  }

  async #receive(onMessage: (message: Message) => void): Promise<void> {
    for await (const [topic, body] of this.#socket) {
      if (body) onMessage({ topic: String(topic), ...(decode(body) as object) } as Message);
    }
  }
}
