import type { ResponseOf } from "../../client/index.js";
import { Screen } from "../../screen/screen.js";

/** A still copy of an agent's screen and what has scrolled off it, to page through. */
export class Scrollback {
  readonly screen: Screen;

  constructor({ cols, rows, data }: ResponseOf<"terminal.read">) {
    this.screen = new Screen(cols, rows);
    this.screen.write(data);
    this.screen.terminal.scrollPages(-1);
  }

  get notice(): string {
    const { baseY, viewportY } = this.screen.terminal.buffer.active;
    return `${baseY - viewportY} lines back · PgUp PgDn ↑ ↓ move · any other key returns`;
  }

  /** False for a key that does not scroll. */
  press(key: string): boolean {
    const { terminal } = this.screen;
    const moves: Record<string, number> = {
      "\x1b[5~": 1 - terminal.rows,
      "\x1b[6~": terminal.rows - 1,
      "\x1b[A": -1,
      "\x1b[B": 1,
    };
    // A held key arrives several times in one read.
    const lines = key.split(/(?=\p{Cc}\[)/u).map((one) => Number(moves[one]));
    if (lines.some(Number.isNaN)) return false;
    for (const count of lines) terminal.scrollLines(count);
    return true;
  }
}
