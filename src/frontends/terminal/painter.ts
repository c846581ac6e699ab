import type { TerminalSize } from "../../client/index.js";
import type { Screen } from "../../screen/screen.js";
import { renderRow } from "./cells.js";

const mouseModes = { x10: 9, vt200: 1000, drag: 1002, any: 1003 } as const;

/**
 * The alternate screen, focus reports, no line wrap, and no arrow keys from the wheel, which would
 * walk through an agent's prompt history. `s` saves a mode and `r` restores it.
 */
export const enterTerminal = "\x1b[?1049h\x1b[?1004h\x1b[?7l\x1b[?1007s\x1b[?1007l";
export const leaveTerminal = `${inputModes(null)}\x1b[?1004l\x1b[?7h\x1b[?1007h\x1b[?1007r\x1b[0m\x1b[?25h\x1b[?1049l`;

/** The modes that decide what the keyboard and mouse send, as the agent has set them. */
function inputModes(screen: Screen | null): string {
  const modes = screen?.terminal.modes;
  const set = (mode: number, on = false): string => `\x1b[?${mode}${on ? "h" : "l"}`;
  const tracking = modes?.mouseTrackingMode ?? "none";
  return [
    set(1, modes?.applicationCursorKeysMode),
    modes?.applicationKeypadMode ? "\x1b=" : "\x1b>",
    set(2004, modes?.bracketedPasteMode),
    ...Object.values(mouseModes).map((mode) => set(mode)),
    tracking === "none" ? "" : set(mouseModes[tracking], true),
    set(1006, screen?.sgrMouse),
    `\x1b[${screen?.cursorStyle ?? 0} q`,
  ].join("");
}

/**
 * Draws a screen on the real terminal by rewriting the rows that changed. An agent's own output
 * never gets there, so it cannot disturb the status line, leave a mode set, or have a query
 * answered twice.
 */
export class Painter {
  #rows: string[] = [];
  #modes = "";
  /** What the rows were painted from. While it stays the same, only changed rows are looked at. */
  #source: { screen: Screen; top: number } | null = null;

  /** Where the last paint left the cursor, and the cells after it. Null if it is hidden. */
  #cursor: { row: number; room: number } | null = null;

  /**
   * A shell's echo of a key, to be written before it is parsed. The paint that must follow rewrites
   * its row, so it need not be exact. Null for any other output.
   */
  echo(output: string): string | null {
    const cursor = this.#cursor;
    this.#cursor = null;
    if (!cursor || cursor.room <= 2 || !/^[^\p{C}\p{M}]$/u.test(output)) return null;
    this.#rows[cursor.row] = "";
    return output;
  }

  /** After a resize, what the terminal shows is unknown. */
  forget(): void {
    this.#rows = [];
    this.#cursor = null;
  }

  /** The status line takes the last of `size`'s rows, and `overlay` covers those above it. */
  paint(
    screen: Screen,
    statusLine: string,
    size: TerminalSize,
    live: boolean,
    overlay: string[] = [],
  ): string {
    const buffer = screen.terminal.buffer.active;
    const cell = buffer.getNullCell();
    const height = size.rows - 1;
    // Another viewer may have made the screen taller than this terminal; keep the cursor in view.
    const skipped = Math.max(0, buffer.cursorY + 1 - height);
    const top = buffer.viewportY + skipped;
    const unmoved = this.#source?.screen === screen && this.#source.top === top;
    this.#source = overlay.length > 0 ? null : { screen, top };
    const { start, end } = screen.takeChangedRows();
    const rows = Array.from({ length: height }, (_, y) => {
      const covering = overlay[y - height + overlay.length];
      if (covering) return covering;
      const painted = this.#rows[y];
      if (painted && unmoved && skipped === 0 && (y < start || y > end)) return painted;
      const inside = y + skipped < screen.terminal.rows;
      const line = inside ? buffer.getLine(top + y) : undefined;
      return renderRow(line, size.cols, cell);
    });
    rows.push(statusLine);

    let output = "";
    for (const [y, row] of rows.entries()) {
      if (row !== this.#rows[y]) output += `\x1b[${y + 1}H${row}`;
    }
    this.#rows = rows;

    const modes = inputModes(live ? screen : null);
    if (modes !== this.#modes) output += modes;
    this.#modes = modes;

    const [row, column] = [buffer.cursorY - skipped, buffer.cursorX];
    const room = Math.min(size.cols, screen.terminal.cols) - column;
    this.#cursor = live && !screen.cursorHidden ? { row, room } : null;
    return `\x1b[?25l${output}\x1b[${row + 1};${column + 1}H${this.#cursor ? "\x1b[?25h" : ""}`;
  }
}
