import type { Writable } from "node:stream";
import { optimiseEarly } from "../../platform/eager-compiler.js";
import { decode, encode } from "../../protocol/codec.js";
import { FlickmuxError, toFailure } from "../../protocol/errors.js";
import { isTooDeep, limits } from "../../protocol/limits.js";

export const beatMs = 2500;
/** Ticks, and not time, so that a stall or a sleep of this side's own does not count. */
const silentBeats = 3;
const headBytes = 4;
/** No echo is this long. */
const floodBytes = 16 * 1024;
/** The levels that a frame, an answer and an event put around what a user has nested. */
const envelopeDepth = 16;

export interface WireListener {
  /** If it throws, the wire breaks. */
  onMessage(message: unknown): void;
  /** Called once, unless `close` came first. */
  onBroken(reason: string): void;
}

/** Messages in MessagePack, each after its length in four bytes. An empty one is a heartbeat. */
export class Wire<Out extends object> {
  #pieces: Buffer[] = [];
  #gathered = 0;
  /** The bytes that must be at hand before another look is worth it. */
  #needed = headBytes;
  #silence = 0;
  #isOpen = true;
  readonly #beating = setInterval(() => this.#beat(), beatMs).unref();

  constructor(
    private readonly output: Writable,
    private readonly listener: WireListener,
  ) {}

  /** It throws for a message past the limit, and the wire stays whole. */
  send(message: Out): void {
    const body = encode(message);
    if (body.length > limits.linkFrameBytes) {
      const sizes = `${body.length} bytes; the limit between machines is ${limits.linkFrameBytes}`;
      throw new FlickmuxError("refused", `That has ${sizes}.`);
    }
    const frame = Buffer.allocUnsafe(headBytes + body.length);
    frame.writeUInt32BE(body.length);
    body.copy(frame, headBytes);
    this.#write(frame);
    if (body.length > floodBytes) optimiseEarly(false);
  }

  /** It never throws. */
  receive(bytes: Buffer): void {
    if (!this.#isOpen) return;
    this.#silence = 0;
    if (bytes.length > floodBytes) optimiseEarly(false);
    this.#pieces.push(bytes);
    this.#gathered += bytes.length;
    if (this.#gathered < this.#needed) return;
    try {
      const rest = this.#deliver(this.#pieces.length > 1 ? Buffer.concat(this.#pieces) : bytes);
      this.#pieces = rest.length > 0 ? [rest] : [];
      this.#gathered = rest.length;
    } catch (error) {
      this.#break(`It sent what cannot be read: ${toFailure(error).message.slice(0, 200)}`);
    }
  }

  close(): void {
    this.#isOpen = false;
    this.#pieces = [];
    clearInterval(this.#beating);
  }

  /** Returns what is left after the last whole frame. */
  #deliver(bytes: Buffer): Buffer {
    let at = 0;
    while (this.#isOpen) {
      const length = bytes.length - at < headBytes ? 0 : bytes.readUInt32BE(at);
      if (length > limits.linkFrameBytes) throw new Error(`a message of ${length} bytes.`);
      this.#needed = headBytes + length;
      if (bytes.length - at < this.#needed) break;
      at += this.#needed;
      if (length === 0) continue;
      const message = decode(bytes.subarray(at - length, at));
      if (isTooDeep(message, -envelopeDepth)) throw new Error("a message nested too deep.");
      this.listener.onMessage(message);
    }
    return bytes.subarray(at);
  }

  #write(frame: Buffer): void {
    if (!this.#isOpen) return;
    if (this.output.writableLength > 2 * limits.linkFrameBytes)
      this.#break("It does not take what it is sent.");
    else this.output.write(frame);
  }

  #beat(): void {
    if (this.#silence++ < silentBeats) this.#write(Buffer.alloc(headBytes));
    else this.#break("It has stopped answering.");
  }

  #break(reason: string): void {
    if (!this.#isOpen) return;
    this.close();
    this.listener.onBroken(reason);
  }
}
