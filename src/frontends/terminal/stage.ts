import {
  layOut,
  limits,
  type Pane,
  type TerminalChunk,
  type TerminalSize,
} from "../../client/index.js";
import { Screen } from "../../screen/screen.js";
import { LivePicture } from "./picture.js";

interface Layout {
  focus: string;
  panes: string[];
}

export interface Shown extends Pane {
  live: LivePicture;
}

/** The agents' screens that this terminal shows, and where. */
export class Stage {
  /** The pane that keys are for. */
  focused: Shown | undefined;
  readonly #pictures = new Map<string, LivePicture>();
  #layout: Layout | null = null;
  /** It takes over once its screens have come, so that keys go to a screen that is in view. */
  #coming: Layout | null = null;
  #hasLayouts = false;
  #panes: Shown[] = [];

  constructor(private terminal: TerminalSize) {}

  /** What the agents share: all but the status line. */
  get size(): TerminalSize {
    return {
      cols: Math.min(Math.max(this.terminal.cols, 2), limits.terminalCols),
      rows: Math.min(Math.max(this.terminal.rows - 1, 1), limits.terminalRows),
    };
  }

  get panes(): readonly Shown[] {
    return this.#panes;
  }

  paneOf(id: string | undefined): Shown | undefined {
    return this.#panes.find(({ agentId }) => agentId === id);
  }

  /** With its heading, and the line to its right. */
  paneAt(x: number): Shown | undefined {
    return this.#panes.findLast(({ left }) => left <= x);
  }

  resize(terminal: TerminalSize): void {
    this.terminal = terminal;
    this.#place();
  }

  /** Until other screens come, keys are for nobody. */
  clear(): void {
    for (const { screen } of this.#pictures.values()) screen.dispose();
    this.#pictures.clear();
    [this.#layout, this.#coming, this.#panes, this.focused] = [null, null, [], undefined];
  }

  arrange(layout: Layout): void {
    this.#hasLayouts = true;
    this.#coming = layout;
    this.#advance();
  }

  write(chunk: TerminalChunk): void {
    const { agentId, data } = chunk;
    if (chunk.kind === "output") {
      this.#pictures.get(agentId)?.screen.write(data);
      return;
    }
    this.#pictures.get(agentId)?.screen.dispose();
    const screen = new Screen(chunk.cols, chunk.rows, 0);
    screen.write(data);
    this.#pictures.set(agentId, new LivePicture(screen));
    // A service from before an upgrade sends none.
    if (!this.#hasLayouts) this.#coming = { focus: agentId, panes: [agentId] };
    this.#advance();
  }

  #advance(): void {
    const coming = this.#coming;
    if (coming?.panes.every((id) => this.#pictures.has(id))) {
      [this.#layout, this.#coming] = [coming, null];
      for (const [id, { screen }] of this.#pictures) {
        if (coming.panes.includes(id)) continue;
        screen.dispose();
        this.#pictures.delete(id);
      }
    }
    this.#place();
  }

  #place(): void {
    if (!this.#layout) return;
    this.#panes = layOut(this.#layout.panes, this.#layout.focus, this.size).flatMap((pane) => {
      const live = this.#pictures.get(pane.agentId);
      return live ? { ...pane, live } : [];
    });
    this.focused = this.paneOf(this.#layout.focus);
  }
}
