import { withKeyboard } from "../../bindings/keyboard.js";
import type { WindowRule } from "../../bindings/mouse-hook.js";
import { paste } from "../../bindings/paste.js";
import { isLocked } from "./session-lock.js";

const maxTextBytes = 2 ** 20;
const logindPatienceMs = 2000;

/**
 * Pastes the text into the one window that matches and presses Enter, after the typing of any
 * earlier call. The clipboard and the focus are then as before, and this process serves the
 * clipboard until something else is copied. Rejects, with words for the user, if it had to stop.
 */
export async function pasteInto(display: string, rule: WindowRule, text: string): Promise<void> {
  const bytes = Buffer.byteLength(text);
  if (bytes === 0) throw new Error("There is no text to paste.");
  if (bytes > maxTextBytes) {
    throw new Error(`At most 1 MiB can be pasted, and the text has ${bytes} bytes. Shorten it.`);
  }
  await withKeyboard(async () => {
    // Without logind, a locker still gives itself away by holding the keyboard.
    if (await isLocked(logindPatienceMs)) {
      throw new Error("The screen is locked, so nothing was typed. Unlock it, and try again.");
    }
    await paste(display, rule, text);
  });
}
