import type { WebSocket } from "ws";
import {
  type Client,
  connect,
  FlickmuxError,
  limits,
  type TerminalChunk,
  type TerminalNews,
  type TerminalView,
} from "../../client/index.js";
import { toFailure } from "../../protocol/errors.js";
import type { PageMessage, PanelMessage } from "./messages.js";

type MessageOf<Type> = Extract<PageMessage, { type: Type }>;

const scrollback = 500;
const gestureTopics = ["gesture.rejected", "gesture.recorded"];
/** Events have no credit. A page that is this far behind is dropped, and connects afresh. */
const mostUnsentChars = 4 * limits.frameBytes;

/** Joins one page to the service, as a client of its own. When either goes, so does the other. */
export class Bridge {
  readonly #client: Promise<Client>;
  #unsentChars = 0;
  #hearing: Promise<void> | null = null;
  #view: { workspace?: string; opened: Promise<TerminalView> } | null = null;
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
      // Another workspace has agents with the same ids.
      if (this.#view && this.#view.workspace !== state.workspace) this.#hide().catch(() => {});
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
      case "move":
        return this.#move(client, message.workspace);
      case "view":
        return this.#show(client, message);
      case "hide":
        return this.#hide();
      case "keys":
        return this.#type(client, message);
      default:
        throw new FlickmuxError("bad_request", "The panel does not know that type of message.");
    }
  }

  /** Over the same connection: the service knows a front end's window by that, and its requests. */
  async #move(client: Client, workspace: string): Promise<void> {
    client.options.workspace = (await client.request("state.get", { workspace })).workspace;
    await client.catchUp();
  }

  async #show(client: Client, message: MessageOf<"view">): Promise<void> {
    const { workspace = client.options.workspace, cols, rows, usedAt } = message;
    // It asks again once it has moved.
    if (workspace !== client.options.workspace) return;
    if (this.#view && this.#view.workspace === workspace) {
      await (await this.#view.opened).resize({ cols, rows });
      return;
    }
    this.#hide().catch(() => {});
    const onChunk = (chunk: TerminalChunk): Promise<void> | undefined => {
      if (this.#view !== view) return;
      this.#send({ type: "chunk", chunk });
      return new Promise<void>((resolve) => this.#unshown.push(resolve));
    };
    const onNews = (news: TerminalNews): void => {
      if (this.#view === view && news.kind === "layout")
        this.#send({ type: "layout", panes: news.panes, focus: news.focus });
    };
    const options = { cols, rows, scrollback, usedAt, panes: true };
    const view = { workspace, opened: client.openTerminal(options, onChunk, onNews) };
    this.#view = view;
    await view.opened.catch((error: unknown) => {
      if (this.#view === view) this.#view = null;
      throw error;
    });
  }

  async #hide(): Promise<void> {
    const view = this.#view;
    this.#view = null;
    await (await view?.opened)?.close();
  }

  /** Keys that have waited go where they were typed, whatever is on view by now. */
  async #type(client: Client, keys: MessageOf<"keys">): Promise<unknown> {
    const { workspace = client.options.workspace, agent, stamp } = keys;
    const data = keys.binary ? Buffer.from(keys.data, "latin1") : keys.data;
    const view = this.#view;
    await view?.opened.catch(() => {});
    if (!view || view.workspace !== workspace || view !== this.#view)
      return client.request("terminal.write", { workspace, agent, data, stamp });
    return (await view.opened).write(agent, data, stamp);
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
