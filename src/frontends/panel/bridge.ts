import type { WebSocket } from "ws";
import {
  type Client,
  connect,
  FlickmuxError,
  limits,
  type TerminalSize,
  type TerminalView,
} from "../../client/index.js";
import { toFailure } from "../../protocol/errors.js";
import type { PageMessage, PanelMessage } from "./messages.js";

const scrollback = 500;
const gestureTopics = ["gesture.rejected", "gesture.recorded"];
/** Events have no credit. A page that is this far behind is dropped, and connects afresh. */
const mostUnsentChars = 4 * limits.frameBytes;

/** Joins one page to the service, as a client of its own. When either goes, so does the other. */
export class Bridge {
  readonly #client: Promise<Client>;
  #unsentChars = 0;
  #hearing: Promise<void> | null = null;
  #view: Promise<TerminalView> | null = null;
  /** One for each chunk that the page has yet to show. The stream's credit bounds them. */
  readonly #unshown: (() => void)[] = [];

  constructor(
    private readonly socket: WebSocket,
    workspace: string,
  ) {
    this.#client = connect({ workspace });
    const left = new Promise((resolve) => socket.once("close", resolve));
    socket.on("error", () => socket.terminate());
    socket.on("message", (data) => void this.#receive(String(data)));
    this.#forward(left)
      .catch((error: unknown) => this.#send({ type: "error", ...toFailure(error) }))
      .finally(() => socket.close());
  }

  async #forward(left: Promise<unknown>): Promise<void> {
    const client = await this.#client;
    void left.then(() => client.close());
    await this.#hearGestures(client);
    await client.follow((state, event) => {
      this.#send(event ? { type: "event", event } : { type: "state", state });
      if (event?.topic === "input.changed") void this.#hearGestures(client);
    });
    await client.closed;
    throw new FlickmuxError("not_running", "The flickmux service has stopped.");
  }

  /** This fails while the input process is down, which must not cost the page its agents. */
  #hearGestures(client: Client): Promise<void> {
    this.#hearing ??= client
      .onGesture((gesture) => {
        if (gestureTopics.includes(gesture.topic)) this.#send({ type: "gesture", gesture });
      })
      .catch(() => {
        this.#hearing = null;
      });
    return this.#hearing;
  }

  async #receive(text: string): Promise<void> {
    let id: number | undefined;
    try {
      const message: PageMessage = JSON.parse(text);
      if (message.type === "shown") return this.#unshown.shift()?.();
      id = message.id;
      this.#send({ type: "response", id, payload: await this.#perform(message) });
    } catch (error) {
      this.#send({ type: "error", id, ...toFailure(error) });
    }
  }

  async #perform(message: Exclude<PageMessage, { type: "shown" }>): Promise<unknown> {
    const client = await this.#client;
    switch (message.type) {
      case "request":
        return client.request(message.method, message.payload);
      case "view":
        return this.#show(client, { cols: message.cols, rows: message.rows }, message.usedAt);
      case "hide": {
        const view = this.#view;
        this.#view = null;
        return (await view)?.close();
      }
      case "keys": {
        const view = await this.#view;
        if (!view) throw new FlickmuxError("unknown_stream", "No terminal is on view.");
        const { agent, data, binary, stamp } = message;
        return view.write(agent, binary ? Buffer.from(data, "latin1") : data, stamp);
      }
      default:
        throw new FlickmuxError("bad_request", "The panel does not know that type of message.");
    }
  }

  async #show(client: Client, size: TerminalSize, usedAt?: number): Promise<void> {
    if (this.#view) {
      await (await this.#view).resize(size);
      return;
    }
    this.#view = client.openTerminal({ ...size, scrollback, usedAt }, (chunk) => {
      this.#send({ type: "chunk", chunk });
      return new Promise<void>((resolve) => this.#unshown.push(resolve));
    });
    await this.#view.catch((error: unknown) => {
      this.#view = null;
      throw error;
    });
  }

  #send(message: PanelMessage): void {
    const text = JSON.stringify(message);
    // An answer was asked for, however large it is.
    const unasked = message.type === "event" || message.type === "gesture" ? text.length : 0;
    this.#unsentChars += unasked;
    if (this.#unsentChars > mostUnsentChars) this.socket.terminate();
    this.socket.send(text, () => {
      this.#unsentChars -= unasked;
    });
  }
}
