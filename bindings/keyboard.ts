import type { Shortcut } from "../src/protocol/shortcuts.js";
import { addon } from "./load.js";

const native = addon as {
  sendKeys(display: string, shortcuts: Shortcut[], windowId: number | null): Promise<void>;
};

let previous: Promise<unknown> = Promise.resolve();

/**
 * Types the shortcuts, after those of any earlier call. Unless `windowId` is null, it stops and
 * rejects as soon as that top-level window is not the focused one.
 */
export function sendKeys(
  display: string,
  shortcuts: Shortcut[],
  windowId: number | null,
): Promise<void> {
  const sent = previous.then(() => native.sendKeys(display, shortcuts, windowId));
  previous = Promise.allSettled([sent]);
  return sent;
}
