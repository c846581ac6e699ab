import { addon } from "./load.js";
import type { WindowRule } from "./mouse-hook.js";

const native = addon as {
  pasteInto(display: string, rule: WindowRule, text: string): Promise<void>;
};

/** Pastes into the one window that matches and presses Enter. The caller holds the keyboard. */
export const paste = native.pasteInto;
