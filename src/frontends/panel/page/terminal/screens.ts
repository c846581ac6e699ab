import { batch, effect, signal, untracked } from "@preact/signals";
import type { TerminalChunk, TerminalSize } from "../../../../client/index.js";
import { limits } from "../../../../protocol/limits.js";
import { layOut } from "../../../../protocol/panes.js";
import { ask, era, ignoreFailure, state, stream, type Viewer } from "../model/connection.js";
import { dark } from "../model/theme.js";
import { LiveTerminal } from "./live-terminal.js";

/** With its frame, a pane this wide has more than the columns that the service asks for. */
const leastPanePx = 300;

export interface Shown {
  agent: string;
  terminal: LiveTerminal;
}

/** A workspace's terminal stream, and a terminal for each pane that the service lays out in it. */
export class Screens implements Viewer {
  readonly panes = signal<Shown[]>([]);
  /** The agent that keys are for. */
  readonly focus = signal("");
  /** How many panes fit side by side. */
  readonly room = signal(1);
  readonly #observer = new ResizeObserver(() => this.claimSize());
  #row: HTMLElement | null = null;
  #stops: (() => void)[] = [];
  #usedAt: number | undefined;

  constructor(
    private readonly workspace: string,
    active: string,
  ) {
    this.arrange([active], active);
  }

  open(row: HTMLElement): void {
    this.#row = row;
    stream.viewer = this;
    const claimSize = (): void => this.claimSize();
    addEventListener("focus", claimSize);
    let wasDark = dark.peek();
    this.#stops = [
      () => removeEventListener("focus", claimSize),
      effect(() => {
        if (dark.value !== wasDark) untracked(() => this.#changeTheme());
        wasDark = dark.value;
        if (era.value) untracked(() => this.claimSize(this.#usedAt));
      }),
    ];
  }

  close(): void {
    for (const stop of this.#stops) stop();
    this.#observer.disconnect();
    for (const { terminal } of this.panes.peek()) terminal.close();
    if (stream.viewer !== this) return;
    stream.viewer = null;
    ask({ type: "hide" }).catch(ignoreFailure);
  }

  /** Returns the function that takes it out again. */
  mount(terminal: LiveTerminal, element: HTMLElement): () => void {
    terminal.open(element);
    this.#observer.observe(element);
    return () => this.#observer.unobserve(element);
  }

  /** An agent takes over the terminal of one that leaves, which keeps the focus through a switch. */
  arrange(agents: string[], focus: string): void {
    const before = this.panes.peek();
    const spare = before.filter(({ agent }) => !agents.includes(agent));
    const panes = agents.map((agent) => {
      const taken = before.find((pane) => pane.agent === agent) ?? spare.shift();
      return { agent, terminal: taken?.terminal ?? this.#newTerminal(agent) };
    });
    for (const { terminal } of spare) terminal.close();
    batch(() => {
      this.panes.value = panes;
      this.focus.value = focus;
    });
  }

  async show(chunk: TerminalChunk): Promise<void> {
    await this.terminalOf(chunk.agentId)?.show(chunk);
  }

  terminalOf(id: string): LiveTerminal | undefined {
    return this.panes.peek().find(({ agent }) => agent === id)?.terminal;
  }

  /** With `usedAt`, only as strongly as it had before an outage. */
  claimSize(usedAt?: number): void {
    this.#usedAt = usedAt ?? Date.now();
    this.room.value = Math.floor((this.#row?.clientWidth ?? 0) / leastPanePx);
    const { workspace } = this;
    const size = this.#size();
    if (!size || workspace !== state.peek()?.workspace) return;
    const cols = Math.min(size.cols, limits.terminalCols);
    const rows = Math.min(size.rows, limits.terminalRows);
    ask({ type: "view", workspace, cols, rows, usedAt }).catch(ignoreFailure);
  }

  /** The size of a terminal that the service would divide into the panes that there is room for here. */
  #size(): TerminalSize | undefined {
    const rooms = this.panes.peek().map(({ terminal }) => terminal.room);
    if (!rooms.every((room) => room !== undefined)) return undefined;
    const count = rooms.length;
    const size = {
      cols: count * (Math.min(...rooms.map(({ cols }) => cols)) + 1) - 1,
      rows: Math.min(...rooms.map(({ rows }) => rows)) + (count > 1 ? 1 : 0),
    };
    const wanted = state.peek()?.panes ?? [];
    const isDivided = (): boolean => layOut(wanted, "", size).length > 1;
    // If the service divided it and this then asked for less, they would go back and forth for ever.
    if (wanted.length > this.room.peek()) while (isDivided()) size.cols--;
    else if (count > 1 && wanted.length === count) {
      size.rows = Math.max(size.rows, 3);
      while (!isDivided()) size.cols++;
    }
    return size;
  }

  #newTerminal(agent: string): LiveTerminal {
    const terminal = new LiveTerminal({ workspace: this.workspace, agent }, () => {
      this.#usedAt = Date.now();
    });
    terminal.setTheme(dark.peek());
    return terminal;
  }

  /** The stream is then opened again, for fresh screens. */
  #changeTheme(): void {
    for (const { terminal } of this.panes.value) terminal.setTheme(dark.value);
    ask({ type: "hide" }).catch(ignoreFailure);
  }
}
