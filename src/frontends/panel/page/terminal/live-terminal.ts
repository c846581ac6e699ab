import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import type { TerminalChunk, TerminalSize } from "../../../../client/index.js";
import { limits } from "../../../../protocol/limits.js";
import { useWidths } from "../../../../screen/widths.js";
import type { Seat } from "../model/seat.js";
import { isCopyKey, isPasteKey, takeCopies } from "./copying.js";
import { darkPalette, LightColours, lightPalette } from "./palette.js";
import { isFocusReport, muteQueries } from "./queries.js";
import { type } from "./typing.js";

type Screen = Extract<TerminalChunk, { kind: "screen" }>;

/** `reset` leaves a hidden cursor hidden. */
const softReset = "\x1b[!p";

/** One agent's screen at a time. The service sets its size. */
export class LiveTerminal {
  readonly #terminal = new Terminal({
    allowProposedApi: true,
    fontSize: 13,
    scrollback: limits.scrollbackLines,
    logLevel: "off",
    // An agent may have chosen its colours for a light terminal that shows it too. And with any
    // minimum, xterm.js gives reversed text just that much contrast.
    minimumContrastRatio: 4.5,
  });
  readonly #fit = new FitAddon();
  /** The number of the agent's last output that is on show. */
  #seq: number | undefined;
  #light: LightColours | null = null;
  /** Settles when every chunk so far has been handed to xterm.js. */
  #handed: Promise<void> = Promise.resolve();
  /** Settles when xterm.js has parsed all that it was handed. */
  #parsed: Promise<void> = Promise.resolve();

  constructor(
    /** Whose screen is on show. A key pressed during a switch goes to that agent. */
    private seat: Seat,
    onUse: () => void,
  ) {
    const terminal = this.#terminal;
    const onKeys = (data: string, binary: boolean): void => {
      onUse();
      type(this.seat, data, binary);
    };
    terminal.loadAddon(this.#fit);
    // The same widths as in the service's copy of the screen.
    useWidths(terminal);
    muteQueries(terminal);
    terminal.attachCustomKeyEventHandler((key) => !isPasteKey(key) && !isCopyKey(key, terminal));
    terminal.attachCustomWheelEventHandler(() => this.hasFocus || !this.#wheelIsArrowKeys);
    terminal.onData((data) => isFocusReport(data) || onKeys(data, false));
    terminal.onBinary((data) => onKeys(data, true));
  }

  get hasFocus(): boolean {
    return this.#terminal.textarea === document.activeElement;
  }

  /** What its element has room for. */
  get room(): TerminalSize | undefined {
    const size = this.#fit.proposeDimensions();
    return size?.cols && size.rows ? size : undefined;
  }

  open(element: HTMLElement): void {
    const terminal = this.#terminal;
    terminal.options.fontFamily = getComputedStyle(element).fontFamily;
    terminal.open(element);
    // Tab would lead in and never out: each further one would be typed into the agent.
    terminal.textarea?.setAttribute("tabindex", "-1");
    takeCopies(terminal, element);
  }

  /** The colours that a program has given exactly follow with the next screen. */
  setTheme(dark: boolean): void {
    this.#terminal.options.theme = dark ? darkPalette : lightPalette;
    this.#light = dark ? null : new LightColours();
    this.#seq = undefined;
  }

  focus(): void {
    this.#terminal.focus();
  }

  close(): void {
    // Every chunk has to be acknowledged, and a disposed terminal would never finish one.
    void this.#handed.then(() => this.#parsed).then(() => this.#terminal.dispose());
  }

  show(chunk: TerminalChunk): Promise<void> {
    this.#handed = this.#handed.then(async () => {
      if (chunk.kind === "output") this.#write(chunk.data);
      else {
        // A reset does not wait for earlier output, which would then land on the new screen.
        await this.#parsed;
        if (this.#isScrolledBack && this.#hasAllOf(chunk)) this.#resizeInPlace(chunk);
        else this.#replaceWith(chunk);
      }
      this.#seq = chunk.seq;
    });
    return this.#handed.then(() => this.#parsed);
  }

  get #isScrolledBack(): boolean {
    const { viewportY, baseY } = this.#terminal.buffer.active;
    return viewportY < baseY;
  }

  /** As Up, the wheel would recall a line, which then holds up the agent's queue. */
  get #wheelIsArrowKeys(): boolean {
    const { buffer, modes } = this.#terminal;
    return buffer.active.type === "alternate" && modes.mouseTrackingMode === "none";
  }

  /** An agent that has exited has the number 0, and so has its next run at first. */
  #hasAllOf({ agentId, seq, cols, rows }: Screen): boolean {
    const isResized = cols !== this.#terminal.cols || rows !== this.#terminal.rows;
    return agentId === this.seat.agent && seq === this.#seq && (isResized || seq !== 0);
  }

  /** A screen has only the end of the scrollback, and would take the user from what they read. */
  #resizeInPlace({ cols, rows }: Screen): void {
    const terminal = this.#terminal;
    const buffer = terminal.buffer.active;
    let top = buffer.viewportY;
    while (top > 0 && buffer.getLine(top)?.isWrapped) top--;
    const marker = terminal.registerMarker(top - buffer.baseY - buffer.cursorY);
    terminal.resize(cols, rows);
    // It scrolls from where its scroll bar is, which a reflow leaves behind. At the top they agree.
    terminal.scrollLines(-2 * limits.scrollbackLines);
    terminal.scrollToLine(Math.max(0, marker.line));
    marker.dispose();
  }

  #replaceWith({ agentId, cols, rows, data }: Screen): void {
    this.#terminal.reset();
    this.#terminal.resize(cols, rows);
    this.seat = { ...this.seat, agent: agentId };
    this.#light &&= new LightColours();
    this.#write(`${softReset}${data}`);
  }

  #write(output: string): void {
    const data = this.#light?.turn(output) ?? output;
    if (data !== "") this.#parsed = new Promise((resolve) => this.#terminal.write(data, resolve));
  }
}
