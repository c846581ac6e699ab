import { isDeepStrictEqual } from "node:util";
import {
  type Client,
  type Focus,
  limits,
  type RequestOf,
  type ServiceEvent,
  type State,
  type TerminalChunk,
  type TerminalSize,
  type TerminalView,
} from "../../client/index.js";
import { actionFromWords } from "../../protocol/action-words.js";
import { hasCode } from "../../protocol/errors.js";
import { actionKeys, keyHint } from "../../protocol/prefix-keys.js";
import { isUnsent } from "../../protocol/unsent.js";
import { Screen } from "../../screen/screen.js";
import { CommandLine } from "./command-line.js";
import { InputOrder } from "./input-order.js";
import { type Input, KeyReader, splitKeys } from "./keys.js";
import { Menu } from "./menu.js";
import type { Modal } from "./modal.js";
import { Notices } from "./notices.js";
import { ownWindow } from "./own-window.js";
import { Painter } from "./painter.js";
import { Scrollback } from "./scrollback.js";
import { statusLine } from "./status-line.js";
import { Typing } from "./typing.js";

export interface Tty {
  size(): TerminalSize;
  write(output: string): void;
  detach(): void;
}

/** The first change is painted at once; a flood of output is then painted at about 120 Hz. */
const frameMs = 8;
/** How long a program's synchronized update may hold back painting. */
const longestUpdateMs = 200;

/** Shows a workspace's active agent on a terminal and routes that terminal's keys. */
export class Attachment {
  readonly #keys = new KeyReader();
  readonly #painter = new Painter();
  readonly #notices = new Notices(() => this.#requestPaint());
  readonly #typing = new Typing((why) => this.#notices.alarm(`keys lost: ${why}`));
  readonly #order = new InputOrder(
    (input) => this.#handle(input),
    () => this.tty.detach(),
  );
  /** The next service is told of these, since the terminal that was used last counts. */
  #usedAt = Date.now();
  #focusedAt: number | undefined;
  #focus: Focus = "none";
  #state: State | null = null;
  #view: TerminalView | null = null;
  #shown: { agentId: string; screen: Screen } | null = null;
  #modal: Modal | null = null;
  #typingInto = "";
  #paintTimer: NodeJS.Timeout | undefined;
  #paintedAt = 0;

  constructor(
    private client: Client,
    private readonly tty: Tty,
  ) {}

  /** Called again with each service that takes over. The screen stays as it is until then. */
  async open(client: Client): Promise<void> {
    this.client = client;
    const opening = this.#state === null;
    await client.follow((state, event) => this.#update(state, event));
    // Some terminals report the focus only when it changes.
    const report = { focus: this.#focus, windowId: ownWindow(process.env) };
    this.#attempt(client.request("focus.set", { ...report, opening, focusedAt: this.#focusedAt }));
    const size = this.#agentSize();
    const usedAt = opening ? undefined : this.#usedAt;
    this.#view = await client.openTerminal({ ...size, usedAt }, (chunk) => this.#show(chunk));
    this.#typing.connect(this.#view);
    this.#order.setAway(false);
    if (isDeepStrictEqual(size, this.#agentSize())) this.#paint();
    else this.resize();
  }

  disconnect(): void {
    this.#view = null;
    this.#typing.disconnect(this.#state ?? { agents: [] });
    this.#order.setAway(true);
    this.#requestPaint();
  }

  /** The service went away, and some of what was typed since has not reached it. */
  get hasKeptKeys(): boolean {
    return this.#typing.isUnconfirmed || !this.#order.isEmpty;
  }

  /** `bytes` has one byte a character, so that input in any encoding passes unchanged. */
  receive(bytes: string): void {
    if (this.#order.isEmpty) this.#typing.catchUp();
    for (const input of this.#keys.read(bytes)) this.#order.push(input);
  }

  resize(): void {
    this.#usedAt = Date.now();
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
    const menuWasOpen = this.#state?.panel.menu ?? false;
    this.#state = state;
    if (state.panel.menu && !menuWasOpen) this.#modal = this.#menu(state);
    if (!state.panel.menu && this.#modal instanceof Menu) this.#modal = null;
    if (event?.workspace === state.workspace) this.#announce(event);
    this.#requestPaint();
  }

  #announce({ topic, payload, agentId }: ServiceEvent): void {
    if (topic === "gesture.handled") this.#notices.show(`${payload.gesture}: ${payload.message}`);
    if (topic === "turn.changed" && isUnsent(payload))
      this.#notices.alarm(`${agentId}: ${payload.message}`);
    if (topic === "run.failed") {
      // The line is cut at the terminal's edge, so the latest output goes first.
      const lines = payload.lastOutput.split("\n").filter(Boolean).reverse();
      this.#notices.alarm([payload.reason, ...lines].join(" · "));
    }
  }

  #show(chunk: TerminalChunk): void {
    if (chunk.kind === "screen") {
      this.#shown?.screen.dispose();
      this.#shown = { agentId: chunk.agentId, screen: new Screen(chunk.cols, chunk.rows) };
      this.#shown.screen.terminal.onBell(() => this.tty.write("\x07"));
      if (this.#modal instanceof Scrollback) this.#modal = null;
    }
    const echo = this.#painter.echo(chunk.kind === "output" && !this.#modal ? chunk.data : "");
    if (echo) this.tty.write(echo);
    this.#shown?.screen.write(chunk.data);
    this.#requestPaint();
  }

  #handle(input: Input): Promise<unknown> | undefined {
    const shown = this.#shown;
    if (!shown) return undefined;
    switch (input.type) {
      case "prefix":
        this.#notices.answer(keyHint);
        break;
      case "command":
        this.#notices.answer(null);
        return this.#obey(this.#command(input.key, shown.agentId));
      case "focus":
        if (input.focused) this.#focusedAt = Date.now();
        this.#focus = input.focused ? "input" : "none";
        this.#attempt(
          this.client.request("focus.set", {
            focus: this.#focus,
            windowId: ownWindow(process.env),
          }),
        );
        if (shown.screen.terminal.modes.sendFocusMode && !this.#modal)
          this.#type(shown.agentId, input.bytes);
        break;
      case "typed":
        this.#notices.keyTyped();
        // A switch in the middle of a paste must not send its second half to another agent.
        if (!input.continued) this.#typingInto = shown.agentId;
        this.#usedAt = Date.now();
        this.#type(this.#typingInto, input.bytes);
        break;
    }
    return undefined;
  }

  #type(agent: string, bytes: string): void {
    if (this.#modal) {
      // Keys after the one that ends it are dropped: they were not typed at the agent's screen.
      if (!splitKeys(bytes).every((key) => this.#modal?.press(key))) this.#modal = null;
      this.#requestPaint();
    } else if (!this.#hasExited(agent)) {
      this.#typing.type(this.#statusOf(agent) ?? { id: agent, pid: null, dialog: null }, bytes);
    } else if (bytes === "\r") {
      void this.#obey(this.client.request("agent.switch", { agent }));
    }
  }

  async #command(key: string, agent: string): Promise<unknown> {
    const numbered = /^[1-9]$/.test(key) && this.#state?.agents[Number(key) - 1];
    if (numbered) return this.client.request("agent.switch", { agent: numbered.id });
    const action = actionKeys.get(key);
    if (action) return this.#act(action);
    switch (key) {
      case "d":
        return this.tty.detach();
      case "z":
        return this.client.request("input.pause", { paused: !this.#state?.input.paused });
      case ":":
      case "r":
        this.#modal = new CommandLine(key === "r" ? "reply.delegate " : "", (line) =>
          this.#obey(this.#actOn(line)),
        );
        return this.#requestPaint();
      case "[":
      case "\x1b[5~":
        this.#modal = new Scrollback(
          await this.client.request("terminal.read", { agent, format: "ansi" }),
        );
        return this.#requestPaint();
    }
  }

  async #act(action: RequestOf<"action.run">): Promise<void> {
    const { message } = await this.client.request("action.run", action);
    // Switches, the menu and the sidebar speak for themselves.
    if (!/^(agent\.(next|previous)|panel\.(menu|sidebar))$/.test(action.action))
      this.#notices.show(message);
  }

  /** The service checks what was typed, and its error is shown like any other. */
  async #actOn(line: string): Promise<void> {
    const [name = "", ...words] = line.split(/\s+/);
    await this.#act(actionFromWords(name, words) as RequestOf<"action.run">);
  }

  #menu(opened: State): Menu {
    return new Menu(
      () => this.#state ?? opened,
      (agent) => {
        this.#attempt(this.#act({ action: "panel.menu" }));
        if (agent) void this.#obey(this.client.request("agent.switch", { agent }));
      },
    );
  }

  #hasExited(agentId: string): boolean {
    return this.#statusOf(agentId)?.state === "exited";
  }

  #statusOf(agentId: string): State["agents"][number] | undefined {
    return this.#state?.agents.find(({ id }) => id === agentId);
  }

  /** For what the user has asked for. */
  #obey(command: Promise<unknown>): Promise<unknown> {
    return command.catch((error: Error) => {
      if (!hasCode(error, "not_running")) return this.#notices.show(error.message);
      this.#typing.goAstray();
      this.#notices.alarm("the service went away, and your command may not have been done");
    });
  }

  /** For a report, which the next service gets anew. */
  #attempt(request: Promise<unknown> | undefined): void {
    request?.catch(
      (error: Error) => hasCode(error, "not_running") || this.#notices.show(error.message),
    );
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
    const modal = this.#modal;
    const notice = this.#typing.notice ?? modal?.notice ?? this.#notices.text;
    const status = statusLine(this.#state, agentId, notice);
    const live = !modal && !this.#hasExited(agentId);
    this.tty.write(
      this.#painter.paint(modal?.screen ?? screen, status, this.tty.size(), live, modal?.rows?.()),
    );
    this.#paintedAt = performance.now();
  }
}
