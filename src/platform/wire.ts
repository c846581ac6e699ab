import type { Socket } from "node:net";

/** One end of a socket of the host's. A line is a JSON list of all that was sent in one go. */
export class Wire<In, Out> {
  readonly closed: Promise<void>;
  #unsent: Out[] = [];

  constructor(
    private readonly socket: Socket,
    onMessage: (message: In) => void,
  ) {
    this.closed = new Promise((resolve) => socket.once("close", () => resolve()));
    // Not readline, which also ends a line at U+2028, and takes one that was cut short for whole.
    let partial = "";
    socket.setEncoding("utf8").on("error", () => socket.destroy());
    socket.on("data", (text: string) => {
      const lines = text.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      for (const line of lines) for (const message of this.#parse(line)) onMessage(message);
    });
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

  #parse(line: string): In[] {
    try {
      return this.socket.destroyed ? [] : [...JSON.parse(line)];
    } catch {
      this.socket.destroy();
      return [];
    }
  }
}
