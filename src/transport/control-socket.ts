import { Dealer } from "zeromq";
import { decode, encode } from "../protocol/codec.js";
import { FlickmuxError } from "../protocol/errors.js";
import type { ServiceFrame } from "../protocol/frames.js";
import { limits } from "../protocol/limits.js";
import type { Endpoints } from "./connection-file.js";
import { asClient } from "./curve.js";

/** Lets frames that arrived just before the connection broke be read first. */
const drainMs = 20;

/**
 * A client's end of `control`. It never reconnects: a keystroke queued for one service must not
 * reach its successor.
 */
export class ControlSocket {
  /** True once the service has answered the handshake, false if none is listening. */
  readonly opened: Promise<boolean>;
  readonly closed: Promise<void>;
  readonly #socket = new Dealer({
    reconnectInterval: -1,
    sendTimeout: 0,
    sendHighWaterMark: 0,
    handshakeInterval: 5000,
    linger: 0,
  });

  constructor({ control, key }: Endpoints, onFrame: (frame: ServiceFrame) => void) {
    const { events } = this.#socket;
    this.closed = this.#receive(onFrame);
    this.opened = new Promise((resolve) => {
      events.on("handshake", () => resolve(true));
      void this.closed.then(() => resolve(false));
    });
    events.on("close", () => this.close());
    events.on("disconnect", () => setTimeout(() => this.close(), drainMs));
    Object.assign(this.#socket, asClient(key)).connect(control);
  }

  async send(frame: object): Promise<void> {
    const bytes = encode(frame);
    if (bytes.length > limits.frameBytes) {
      throw new FlickmuxError(
        "invalid_payload",
        `The request has ${bytes.length} bytes; the limit is ${limits.frameBytes}.`,
      );
    }
    try {
      await this.#socket.send(bytes);
    } catch {
      throw new FlickmuxError("not_running", "The flickmux service went away.");
    }
  }

  close(): void {
    this.#socket.close();
  }

  async #receive(onFrame: (frame: ServiceFrame) => void): Promise<void> {
    for await (const [frame] of this.#socket) {
      if (frame) onFrame(decode(frame) as ServiceFrame);
    }
  }
}
