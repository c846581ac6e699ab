import { Router } from "zeromq";
import { pace } from "../platform/slices.js";
import { encode, encodeInParts, isLarge } from "../protocol/codec.js";
import { hasCode } from "../protocol/errors.js";
import type { ServiceFrame } from "../protocol/frames.js";
import { limits } from "../protocol/limits.js";
import { asServer } from "./curve.js";

/** One client connection. */
export interface Peer {
  readonly id: string;
  send(frame: ServiceFrame): void;
  /** Encodes a large frame in slices, during which others may overtake it. */
  sendInSlices(frame: ServiceFrame): Promise<void>;
  /** Calls back when the client is gone. Returns a function that withdraws the interest. */
  onGone(callback: () => void): () => void;
}

/** ROUTER learns that a peer left only by sending to it, so watched peers are pinged. */
const pingIntervalMs = 1000;
/** What one slice encodes, and what each part counts for besides its own bytes. */
const sliceBytes = 512 * 1024;
const partBytes = 1024;

export class ControlServer {
  readonly #socket = new Router({
    mandatory: true,
    sendTimeout: 0,
    // Streams are bounded by credit, and a response must never be dropped.
    sendHighWaterMark: 0,
    linger: 200,
    maxMessageSize: limits.frameBytes,
  });
  readonly #watchers = new Set<{ peer: Peer; callback: () => void }>();
  #pingTimer: NodeJS.Timeout | undefined;

  /** Resolves with the endpoint, its port filled in. */
  async listen(
    endpoint: string,
    secretKey: string | undefined,
    onFrames: (peer: Peer, frames: Buffer[]) => void,
  ): Promise<string> {
    await Object.assign(this.#socket, asServer(secretKey)).bind(endpoint);
    void this.#receive(onFrames);
    return this.#socket.lastEndpoint ?? endpoint;
  }

  /** Makes a deleted socket file again. Unbinding first would drop the open connections. */
  rebind(endpoint: string): void {
    // During an asynchronous bind, every send would fail.
    this.#socket.bindSync(endpoint);
  }

  close(): void {
    clearTimeout(this.#pingTimer);
    this.#socket.close();
  }

  async #receive(onFrames: (peer: Peer, frames: Buffer[]) => void): Promise<void> {
    for await (const [identity, ...frames] of this.#socket) {
      if (!identity) continue;
      // A REQ socket puts an empty frame first, and drops an answer that lacks one.
      const delimited = frames.length > 1 && frames[0]?.length === 0;
      const route = delimited ? [identity, Buffer.alloc(0)] : [identity];
      onFrames(this.#peer(identity.toString("hex"), route), frames.slice(route.length - 1));
    }
  }

  #peer(id: string, route: Buffer[]): Peer {
    const transmit = (bytes: Buffer): void => {
      if (this.#socket.closed) return;
      this.#socket.send([...route, bytes]).catch((error: unknown) => {
        if (!hasCode(error, "EHOSTUNREACH") && !hasCode(error, "EAGAIN")) throw error;
        this.#forget(id);
      });
    };
    const peer: Peer = {
      id,
      send: (frame) => transmit(encode(frame)),
      sendInSlices: async (frame) =>
        transmit(isLarge(frame) ? await encodeInSlices(frame) : encode(frame)),
      onGone: (callback) => {
        const watcher = { peer, callback };
        this.#watchers.add(watcher);
        this.#schedulePing();
        return () => this.#watchers.delete(watcher);
      },
    };
    return peer;
  }

  #forget(id: string): void {
    for (const watcher of this.#watchers) {
      if (watcher.peer.id !== id) continue;
      this.#watchers.delete(watcher);
      watcher.callback();
    }
  }

  #schedulePing(): void {
    this.#pingTimer ??= setTimeout(() => {
      this.#pingTimer = undefined;
      const peers = new Map([...this.#watchers].map(({ peer }) => [peer.id, peer]));
      for (const peer of peers.values()) peer.send({ type: "ping" });
      if (peers.size > 0) this.#schedulePing();
    }, pingIntervalMs).unref();
  }
}

async function encodeInSlices(frame: ServiceFrame): Promise<Buffer> {
  const spend = pace(sliceBytes);
  const parts: Buffer[] = [];
  let length = 0;
  for (const part of encodeInParts(frame)) {
    parts.push(part);
    length += part.length;
    await spend(partBytes + part.length);
  }
  // Even joining them is slow, as each page of the new buffer is first touched.
  const whole = Buffer.allocUnsafe(length);
  let at = 0;
  for (const part of parts) {
    at += part.copy(whole, at);
    await spend(part.length / 4);
  }
  return whole;
}
