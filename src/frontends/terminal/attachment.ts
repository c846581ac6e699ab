import {
  type Client,
  limits,
  type ServiceEvent,
  type State,
  type TerminalChunk,
  type TerminalSize,
  type TerminalView,
} from "../../client/index.js";
import { Screen } from "../../screen/screen.js";
import { type Input, KeyReader } from "./keys.js";
import { Painter } from "./painter.js";
import { Scrollback } from "./scrollback.js";
import { keyHelp, statusLine } from "./status-line.js";

export interface Tty {
  size(): TerminalSize;
  write(output: string): void;
  detach(): void;
}

/** The first change is painted at once; a flood of output is then painted at about 120 Hz. */
const frameMs = 8;
/** How long a program's synchronized update may hold back painting. */
const longestUpdateMs = 200;
const noticeMs = 2500;

/** Shows a workspace's active agent on a terminal and routes that terminal's keys. */
export class Attachment {
  readonly #keys = new KeyReader();
  readonly #painter = new Painter();
  #state: State | null = null;
  #view: TerminalView | null = null;
  #shown: { agentId: string; screen: Screen } | null = null;
  #scrollback: Scrollback | null = null;
  #typingInto = "";
  #notice: string | null = null;
  #noticeTimer: NodeJS.Timeout | undefined;
  #paintTimer: NodeJS.Timeout | undefined;
  #paintedAt = 0;

  constructor(
    private readonly client: Client,
    private readonly tty: Tty,
  ) {}

  async open(): Promise<void> {
    await this.client.follow((state, event) => this.#update(state, event));
    this.#view = await this.client.openTerminal(this.#agentSize(), (chunk) => this.#show(chunk));
  }

  /** `bytes` has one byte a character, so that input in any encoding passes unchanged. */
  receive(bytes: string): void {
    for (const input of this.#keys.read(bytes)) this.#handle(input);
  }

  resize(): void {
    this.#painter.forget();
    this.#attempt(this.#view?.resize(this.#agentSize()));
    this.#paint();
  }

  #agentSize(): TerminalSize {
    const { cols, rows } = this.tty.size();
    return {
      cols: Math.min(Math.max(cols, 2), limits.terminalCols),
      rows: Math.min(Math.max(rows - 1, 1), limits.terminalRows),
    };
  }

  #update(state: State, event: ServiceEvent | null): void {
    this.#state = state;
    if (event?.topic === "gesture.handled" && event.workspace === state.workspace) {
      this.#notify(`${event.payload.gesture}: ${event.payload.message}`);
    }
    this.#requestPaint();
  }

  #show(chunk: TerminalChunk): void {
    if (chunk.kind === "screen") {
      this.#shown?.screen.dispose();
      this.#shown = { agentId: chunk.agentId, screen: new Screen(chunk.cols, chunk.rows) };
      this.#shown.screen.terminal.onBell(() => this.tty.write("\x07"));
      this.#scrollback = null;
    }
    this.#shown?.screen.write(chunk.data);
    this.#requestPaint();
  }

  #handle(input: Input): void {
    const shown = this.#shown;
    if (!shown) return;
    switch (input.type) {
      case "prefix":
        this.#notify(keyHelp);
        break;
      case "command":
        this.#notify(null);
        this.#attempt(this.#command(input.key, shown.agentId));
        break;
      case "focus":
        this.#attempt(
          this.client.request("focus.set", { focus: input.focused ? "input" : "none" }),
        );
        if (shown.screen.terminal.modes.sendFocusMode) this.#type(shown.agentId, input.bytes);
        break;
      case "typed":
        // A switch in the middle of a paste must not send its second half to another agent.
        if (!input.continued) this.#typingInto = shown.agentId;
        this.#type(this.#typingInto, input.bytes);
        break;
    }
  }

  #type(agent: string, bytes: string): void {
    if (this.#scrollback) {
      if (!this.#scrollback.press(bytes)) this.#scrollback = null;
      this.#requestPaint();
    } else if (!this.#hasExited(agent)) {
      this.#attempt(this.#view?.write(agent, Buffer.from(bytes, "latin1")));
    } else if (bytes === "\r") {
      this.#attempt(this.client.request("agent.switch", { agent }));
    }
  }

  async #command(key: string, agent: string): Promise<unknown> {
    const numbered = /^[1-9]$/.test(key) && this.#state?.agents[Number(key) - 1];
    if (numbered) return this.client.request("agent.switch", { agent: numbered.id });
    switch (key) {
      case "d":
        return this.tty.detach();
      case "n":
        return this.client.request("action.run", { action: "agent.next" });
      case "p":
        return this.client.request("action.run", { action: "agent.previous" });
      case "[":
      case "\x1b[5~":
        this.#scrollback = new Scrollback(
          await this.client.request("terminal.read", { agent, format: "ansi" }),
        );
        return this.#requestPaint();
    }
  }

  #hasExited(agentId: string): boolean {
    return this.#state?.agents.find(({ id }) => id === agentId)?.state === "exited";
  }

  #attempt(request: Promise<unknown> | undefined): void {
    request?.catch((error: Error) => this.#notify(error.message));
  }

  #notify(notice: string | null): void {
    this.#notice = notice;
    clearTimeout(this.#noticeTimer);
    if (notice) this.#noticeTimer = setTimeout(() => this.#notify(null), noticeMs).unref();
    this.#requestPaint();
  }

  #requestPaint(): void {
    const updating = this.#shown?.screen.terminal.modes.synchronizedOutputMode;
    const wait = updating ? longestUpdateMs : this.#paintedAt + frameMs - performance.now();
    if (updating && this.#paintTimer) return;
    clearTimeout(this.#paintTimer);
    if (wait <= 0) this.#paint();
    else this.#paintTimer = setTimeout(() => this.#paint(), wait).unref();
  }

  #paint(): void {
    this.#paintTimer = undefined;
    if (!this.#state || !this.#shown) return;
    const { agentId, screen } = this.#shown;
    const status = statusLine(
      this.#state,
      agentId,
      this.#notice ?? this.#scrollback?.notice ?? null,
    );
    const live = !this.#scrollback && !this.#hasExited(agentId);
    this.tty.write(
      this.#painter.paint(this.#scrollback?.screen ?? screen, status, this.tty.size(), live),
    );
    this.#paintedAt = performance.now();
  }
}
