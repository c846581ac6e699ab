import { connect, type Socket } from "node:net";
import { StringDecoder } from "node:string_decoder";
import { directReader } from "./direct-reader.js";

/** One end of a socket of the host's. A line is a JSON list of all that was sent in one go. */
export class Wire<In, Out> {
  readonly closed: Promise<void>;
  readonly socket: Socket;
  readonly #decoder = new StringDecoder();
  #partial = "";
  #unsent: Out[] = [];

  /** Given a path, it connects to that. */
  constructor(
    socket: Socket | string,
    private readonly onMessage: (message: In) => void,
  ) {
    this.socket =
      typeof socket === "string"
        ? connect({ path: socket, onread: directReader((bytes) => this.#receive(bytes)) })
        : socket.on("data", (bytes: Buffer) => this.#receive(bytes));
    this.socket.on("error", () => this.socket.destroy());
    this.closed = new Promise((resolve) => this.socket.once("close", () => resolve()));
  }

  send(message: Out): void {
    if (this.#unsent.push(message) === 1) void Promise.resolve().then(() => this.flush());
  }

  sendNow(message: Out): void {
    this.#unsent.push(message);
    this.flush();
  }

  flush(): void {
    if (this.#unsent.length === 0) return;
    if (this.socket.writable) this.socket.write(`${JSON.stringify(this.#unsent)}\n`);
    this.#unsent = [];
  }

  /** Resolves when the system has taken all that was flushed, or the socket has closed. */
  async written(): Promise<void> {
    if (this.socket.writableLength > 0) await new Promise((done) => this.socket.write("", done));
  }

  /** What has been sent still arrives. */
  end(): void {
    this.flush();
    this.socket.end();
  }

  destroy(): void {
    this.socket.destroy();
  }

  /** Not readline, which also ends a line at U+2028, and takes one that was cut short for whole. */
  #receive(bytes: Buffer): void {
    const text = this.#decoder.write(bytes);
    let from = 0;
    for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", from)) {
      const line = this.#partial + text.slice(from, end);
      this.#partial = "";
      from = end + 1;
      for (const message of this.#parse(line)) this.onMessage(message);
    }
    this.#partial += text.slice(from);
  }

  #parse(line: string): In[] {
    try {
      return this.socket.destroyed ? [] : [...JSON.parse(line)];
    } catch {
      this.socket.destroy();
      return [];
    }
  }
}
