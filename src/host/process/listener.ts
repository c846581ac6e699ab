import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type Server, type Socket } from "node:net";
import { join } from "node:path";

/** A Unix socket in the private folder, or a named pipe. */
export class Listener {
  readonly path: string;
  readonly #server: Server;

  constructor(folder: string, name: string, serve: (socket: Socket) => void) {
    // All users share one list of pipes, so another could take a name that it can foresee.
    this.path =
      process.platform === "win32"
        ? `\\\\.\\pipe\\flickmux-${randomUUID()}`
        : join(folder, `${name}-${randomUUID().slice(0, 8)}`);
    this.#server = createServer(serve);
  }

  /** Listens, or does so anew if the socket's file was deleted. */
  async open(): Promise<void> {
    if (this.#server.listening) {
      if (process.platform === "win32" || existsSync(this.path)) return;
      // First, because closing deletes whatever is at the path. Open connections go on.
      this.close();
    }
    await once(this.#server.listen(this.path), "listening");
  }

  close(): void {
    this.#server.close();
  }
}
