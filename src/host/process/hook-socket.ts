import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { toFailure } from "../../protocol/errors.js";

export interface HookRegistration {
  /** For the agent's environment. The token ties each call to one launch. */
  env: Record<string, string>;
  /** A path that no other user can reach, and that `close` removes. */
  privateFile: string;
  close(): void;
}

/**
 * Receives agents' hooks: a line of `{ token, payload }`, where the payload is JSON text, answered
 * by JSON or by nothing. It is a plain socket because loading ZeroMQ would double a hook's start-up.
 */
export class HookServer {
  readonly #handlers = new Map<string, (payload: unknown) => unknown>();
  readonly #server = createServer((socket) => this.#serve(socket));

  /** `path` is a Unix socket's or a named pipe's. */
  constructor(
    private readonly path: string,
    private readonly privateFolder: string,
  ) {}

  async listen(): Promise<void> {
    // A killed service leaves its socket behind, but no pipe.
    if (process.platform !== "win32") rmSync(this.path, { force: true });
    await once(this.#server.listen(this.path), "listening");
  }

  /** Listens anew if the socket's file was deleted. */
  async mend(): Promise<void> {
    if (process.platform === "win32" || existsSync(this.path)) return;
    // First, because closing deletes whatever is at the path. Calls under way go on.
    this.#server.close();
    await this.listen();
  }

  register(handler: (payload: unknown) => unknown): HookRegistration {
    const token = randomUUID();
    this.#handlers.set(token, handler);
    const privateFile = join(this.privateFolder, `${randomUUID()}.json`);
    return {
      privateFile,
      env: { FLICKMUX_HOOK_SOCKET: this.path, FLICKMUX_HOOK_TOKEN: token },
      close: () => {
        this.#handlers.delete(token);
        rmSync(privateFile, { force: true });
      },
    };
  }

  close(): void {
    this.#server.close();
  }

  #serve(socket: Socket): void {
    socket.unref();
    createInterface(socket)
      .on("error", () => socket.destroy())
      .once("line", (line) => {
        try {
          const { token, payload } = JSON.parse(line);
          socket.end(JSON.stringify(this.#handlers.get(token)?.(JSON.parse(payload))) ?? "");
        } catch (error) {
          // A parser's message would quote the payload, and prompts stay out of the log.
          console.error(
            `A hook failed: ${error instanceof SyntaxError ? "not JSON" : toFailure(error).message}`,
          );
          socket.end();
        }
      });
  }
}
