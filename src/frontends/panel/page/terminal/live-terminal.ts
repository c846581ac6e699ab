import { effect } from "@preact/signals";
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import type { TerminalChunk } from "../../../../client/index.js";
import { KeyQueue } from "../../../../protocol/key-queue.js";
import { limits } from "../../../../protocol/limits.js";
import { useWidths } from "../../../../screen/widths.js";
import { isAstray, showAgent } from "../model/actions.js";
import { ask, era, ignoreFailure, stream } from "../model/connection.js";
import { alarm } from "../model/notices.js";
import { dark } from "../model/theme.js";
import { agentById } from "../parts/agent.js";
import { palette } from "./palette.js";
import { isFocusReport, muteQueries } from "./queries.js";

/** `reset` leaves a hidden cursor hidden. */
const softReset = "\x1b[!p";

function isMouseReport(data: string): boolean {
  return data.startsWith("\x1b[<") || data.startsWith("\x1b[M");
}

function tellOfLoss(why: string, agent: string, { data }: { data: string }): void {
  if (isMouseReport(data)) return;
  alarm(`What you typed did not reach ${agentById(agent)?.name ?? agent}: ${why}`);
}

/** The active agent's terminal in an element. The service sets its size; this only proposes one. */
export class LiveTerminal {
  readonly #terminal: Terminal;
  readonly #fit = new FitAddon();
  readonly #typed = new KeyQueue<{ data: string; binary: boolean }>(tellOfLoss);
  readonly #stops: (() => void)[];
  /** Whose screen is on show. A key pressed during a switch goes to that agent. */
  #agent = "";
  #usedAt: number | undefined;
  /** Settles when every chunk so far has been handed to xterm.js. */
  #handed: Promise<void> = Promise.resolve();
  /** Settles when xterm.js has parsed all that it was handed. */
  #parsed: Promise<void> = Promise.resolve();

  constructor(element: HTMLElement) {
    const terminal = new Terminal({
      allowProposedApi: true,
      fontFamily: getComputedStyle(element).fontFamily,
      fontSize: 13,
      scrollback: limits.scrollbackLines,
      logLevel: "off",
      // An agent may have chosen its colours for a light terminal that shows it too.
      minimumContrastRatio: 2,
    });
    this.#terminal = terminal;
    terminal.loadAddon(this.#fit);
    // The same widths as in the service's copy of the screen.
    useWidths(terminal);
    muteQueries(terminal);
    terminal.attachCustomKeyEventHandler((event) => !this.#isForBrowser(event));
    terminal.onData((data) => isFocusReport(data) || this.#type(data, false));
    terminal.onBinary((data) => this.#type(data, true));
    terminal.open(element);
    // The next Ctrl+C is for the agent again.
    element.addEventListener("copy", () => terminal.clearSelection());
    stream.show = (chunk) => this.#show(chunk);

    const claimSize = (): void => this.#claimSize();
    const observer = new ResizeObserver(claimSize);
    observer.observe(element);
    addEventListener("focus", claimSize);
    this.#stops = [
      () => observer.disconnect(),
      () => removeEventListener("focus", claimSize),
      effect(() => {
        if (!era.value) return this.#typed.connect(null);
        this.#claimSize(this.#usedAt);
        this.#typed.connect((agent, keys, stamp) => ask({ type: "keys", agent, ...keys, stamp }));
      }),
      effect(() => {
        // Agents take the terminal to be dark, and paint their own dark backgrounds. No
        // palette reaches those, so the light theme inverts the picture. Black then becomes white.
        terminal.options.theme = dark.value ? palette : { ...palette, background: "#000000" };
        element.style.filter = dark.value ? "" : "invert(1) hue-rotate(180deg)";
      }),
    ];
  }

  focus(): void {
    this.#terminal.focus();
  }

  close(): void {
    stream.show = null;
    for (const stop of this.#stops) stop();
    ask({ type: "hide" }).catch(ignoreFailure);
    // Every chunk has to be acknowledged, and a disposed terminal would never finish one.
    void this.#handed.then(() => this.#parsed).then(() => this.#terminal.dispose());
  }

  /** With `usedAt`, only as strongly as it had before an outage. */
  #claimSize(usedAt?: number): void {
    this.#usedAt = usedAt ?? Date.now();
    const size = this.#fit.proposeDimensions();
    if (!size?.cols || !size.rows) return;
    const cols = Math.min(size.cols, limits.terminalCols);
    const rows = Math.min(size.rows, limits.terminalRows);
    ask({ type: "view", cols, rows, usedAt }).catch(ignoreFailure);
  }

  #show(chunk: TerminalChunk): Promise<void> {
    this.#handed = this.#handed.then(async () => {
      if (chunk.kind === "screen") {
        // A reset does not wait for earlier output, which would then land on the new screen.
        await this.#parsed;
        this.#terminal.reset();
        this.#terminal.resize(chunk.cols, chunk.rows);
        this.#agent = chunk.agentId;
      }
      const data = chunk.kind === "screen" ? `${softReset}${chunk.data}` : chunk.data;
      this.#parsed = new Promise((resolve) => this.#terminal.write(data, resolve));
    });
    return this.#handed.then(() => this.#parsed);
  }

  #type(data: string, binary: boolean): void {
    const agent = agentById(this.#agent);
    if (!agent) return;
    this.#usedAt = Date.now();
    if (isAstray()) tellOfLoss("the action before it was not done.", agent.id, { data });
    else if (agent.state !== "exited") this.#typed.type(agent, { data, binary });
    else if (data === "\r") showAgent(agent.id);
    else tellOfLoss("it is not running.", agent.id, { data });
  }

  /** Ctrl+V pastes, and Ctrl+C copies while there is a selection. */
  #isForBrowser({ ctrlKey, altKey, key }: KeyboardEvent): boolean {
    if (!ctrlKey || altKey || navigator.platform.startsWith("Mac")) return false;
    return key === "v" || (key === "c" && this.#terminal.hasSelection());
  }
}
