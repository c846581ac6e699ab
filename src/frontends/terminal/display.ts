import type { State, TerminalChunk } from "../../client/index.js";
import { projectOf } from "../../protocol/addresses.js";
import { usualTerminal } from "../../protocol/prefix-keys.js";
import { oneLine } from "../../screen/sequences.js";
import type { Announcer } from "./announcer.js";
import type { Bar, Target } from "./bar.js";
import type { Desk } from "./desk.js";
import { handOffBars } from "./hand-off.js";
import type { OuterModes, Wanted } from "./outer-modes.js";
import { type Frame, Painter } from "./painter.js";
import type { Probe } from "./probe.js";
import { headingOf, sideBySide } from "./side-by-side.js";
import type { Shown } from "./stage.js";
import { statusLine } from "./status-line.js";

/** The first change is painted at once; a flood of output is then painted at about 120 Hz. */
const frameMs = 8;
const afterEchoMs = 1;
/** How long a program's synchronized update may hold back painting. */
const longestUpdateMs = 200;
const stoppedNotice = "stopped · Enter starts it";

/** Keeps the real terminal showing the desk. */
export class Display {
  onPainted = (): void => {};
  readonly #painter = new Painter();
  /** flickmux's own rows as they were last painted, by their place. */
  #bars = new Map<number, Bar>();
  #status: { of: unknown[]; bar: Bar } | null = null;
  #timer: NodeJS.Timeout | undefined;
  #paintedAt = 0;

  constructor(
    private readonly desk: Desk,
    private readonly modes: OuterModes,
    private readonly probe: Probe,
    private readonly heard: Announcer,
  ) {}

  targetAt(x: number, y: number): Target | undefined {
    return this.#bars.get(y)?.targetAt(x);
  }

  /** Called with each chunk first. A shell's echo of a key is written at once, and parsed later. */
  echo({ kind, agentId, data }: TerminalChunk): boolean {
    const { stage, tty } = this.desk;
    const pane = stage.focused;
    if (!this.#painter.echoes(kind === "output" && agentId === pane?.agentId ? data : ""))
      return false;
    tty.write(data);
    pane?.live.screen.writeLater(data);
    this.#timer ??= setTimeout(() => this.paint(), afterEchoMs).unref();
    return true;
  }

  /** What the terminal shows is unknown. */
  repaint(): void {
    this.#painter.forget();
    this.paint();
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  soon(): void {
    const updating = this.desk.stage.panes.some(
      ({ live }) => live.screen.modes.synchronizedOutputMode,
    );
    const wait = updating ? longestUpdateMs : this.#paintedAt + frameMs - performance.now();
    if (updating && this.#timer) return;
    clearTimeout(this.#timer);
    if (wait <= 0) this.paint();
    else this.#timer = setTimeout(() => this.paint(), wait).unref();
  }

  paint(): void {
    this.stop();
    const { state, stage, tty } = this.desk;
    const { focused } = stage;
    if (!state || !focused) return;
    const frame = this.#painter.paint(this.#frame(state, focused), stage.size);
    const modes = this.modes.update(this.#wanted(state, focused));
    // A terminal that does not know mode 2026 ignores it. One that does shows no half of a frame.
    tty.write(modes + (frame && `\x1b[?2026h${frame}\x1b[?2026l`));
    this.#paintedAt = performance.now();
    this.onPainted();
  }

  #frame(state: State, focused: Shown): Frame {
    const { stage, modal } = this.desk;
    const { panes, size } = stage;
    const pictures = panes.map((pane) => {
      const { cover } = modal ?? {};
      return (cover?.agentId === pane.agentId ? cover : pane.live).draw(pane);
    });
    const headed = (pane: Shown, at: number): Parameters<typeof sideBySide>[0][number] => {
      const heading = headingOf(pane, state, pane === focused, this.heard.cards.get(pane.agentId));
      return { pane, rows: [heading, ...(pictures[at]?.rows ?? [])] };
    };
    const rows =
      panes.length > 1 ? sideBySide(panes.map(headed), size.rows) : [...(pictures[0]?.rows ?? [])];

    const owner = stage.paneOf(modal?.cover?.agentId) ?? focused;
    const { x = 0, y = 0, shown = false } = pictures[panes.indexOf(owner)]?.cursor ?? {};
    const cursor = { x: owner.left + x, y: owner.top + y };
    const isLive = !modal && !this.desk.hasExited(focused.agentId);
    const bars = modal?.bars?.(size) ?? [];
    const notes = isLive ? handOffBars(state, focused.agentId, size) : [];
    // An input box is at the bottom or, on a young screen, near the top.
    const notesTop = cursor.y < size.rows / 3 ? size.rows - notes.length : focused.top;

    this.#bars = new Map([
      ...notes.map((bar, at) => [notesTop + at, bar] as const),
      ...bars.map((bar, at) => [size.rows - bars.length + at, bar] as const),
    ]);
    for (const [at, bar] of this.#bars) {
      rows[at] = bar;
      const above = rows[at - 1];
      if (above?.runsOn) rows[at - 1] = { ...above, runsOn: false };
    }
    const status = this.#statusLine(state, focused);
    this.#bars.set(size.rows, status);
    const echoes = isLive && panes.length === 1 && notes.length === 0;
    return {
      rows,
      status: status.text,
      cursor: { ...cursor, shown: shown && (isLive || !!modal?.cover), echoes },
    };
  }

  #statusLine(state: State, { agentId: shownAgent }: Shown): Bar {
    const { typing, modal, notices, pinned, stage } = this.desk;
    const passing = notices.text ?? (this.heard.stopped.has(shownAgent) ? stoppedNotice : null);
    const notice = typing.notice ?? (modal?.cover && notices.text) ?? modal?.notice ?? passing;
    const of = [state, shownAgent, notice, stage.size.cols];
    if (!this.#status?.of.every((one, at) => one === of[at])) {
      const status = { state, shownAgent, notice, isPinned: pinned !== undefined };
      this.#status = { of, bar: statusLine(status, stage.size.cols) };
    }
    return this.#status.bar;
  }

  #wanted(state: State, { agentId, live }: Shown): Wanted {
    const { desk } = this;
    const tracking = desk.stage.panes
      .filter((pane) => !desk.hasExited(pane.agentId))
      .map((pane) => pane.live.screen.modes.mouseTrackingMode);
    const isWanted =
      (state.terminal ?? usualTerminal).mouse || tracking.some((one) => one !== "none");
    return {
      screen: desk.hasExited(agentId) ? null : live.screen,
      mouse: tracking.includes("any") ? "any" : isWanted ? "drag" : "none",
      title: oneLine(`${desk.statusOf(agentId)?.name ?? agentId} · ${projectOf(state.workspace)}`),
      hasKittyKeys: this.probe.hasKittyKeys,
    };
  }
}
