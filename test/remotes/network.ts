import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";
import { Feed } from "../support/feed.js";

/** What lies between ssh and sshd: a TCP relay that a test can break. */
export class Network {
  port = 0;
  /** One item for each connection that was tried, with the state that it met. */
  readonly attempts = new Feed<string>();
  #state: "whole" | "cut" | "frozen" = "whole";
  readonly #sockets = new Set<Socket>();
  #held: (() => void)[] = [];

  static async to(port: number) {
    const network = new Network();
    const server = createServer({ noDelay: true }, (near) => network.#accept(near, port));
    await once(server.listen(0, "127.0.0.1"), "listening");
    network.port = server.address().port;
    onTestFinished(() => {
      network.cut();
      server.close();
    });
    return network;
  }

  /** Both ends learn at once that the connection is over, and what was on its way is lost. New ones fail. */
  cut() {
    this.#state = "cut";
    this.#held = [];
    for (const socket of this.#sockets) socket.destroy();
  }

  /** As when a laptop sleeps: nothing passes, and neither end is told. */
  freeze() {
    this.#state = "frozen";
  }

  /** What a freeze has held back arrives now. */
  mend() {
    this.#state = "whole";
    for (const deliver of this.#held.splice(0)) deliver();
  }

  #accept(near: Socket, port: number) {
    this.attempts.push(this.#state);
    if (this.#state === "cut") return near.destroy();
    const far = connect({ port, host: "127.0.0.1", noDelay: true });
    const pass = (deliver) => (this.#state === "frozen" ? this.#held.push(deliver) : deliver());
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      this.#sockets.add(from);
      from.on("data", (bytes) => pass(() => to.write(bytes)));
      from.on("error", () => {});
      from.on("close", () => {
        this.#sockets.delete(from);
        pass(() => to.end());
      });
    }
  }
}
