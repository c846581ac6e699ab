import type { ResponseOf } from "../../client/index.js";
import { Screen } from "../../screen/screen.js";
import { isDown, isUp, type Modal } from "./modal.js";

/** A still copy of an agent's screen and what has scrolled off it, to page through. */
export class Scrollback implements Modal {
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

  press(key: string): boolean {
    const { terminal } = this.screen;
    if (key === "\x1b[5~" || key === "\x1b[6~") terminal.scrollPages(key === "\x1b[5~" ? -1 : 1);
    else if (isUp(key) || isDown(key)) terminal.scrollLines(isUp(key) ? -1 : 1);
    else return false;
    return true;
  }
}
