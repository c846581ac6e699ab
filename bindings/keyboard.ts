import type { Shortcut } from "../src/protocol/shortcuts.js";
import { addon } from "./load.js";

const native = addon as {
  sendKeys(display: string, shortcuts: Shortcut[], windowId: number | null): Promise<void>;
};

let previous: Promise<unknown> = Promise.resolve();

/** Runs `type` once all earlier typing has ended, so that keys never land amid another's. */
export function withKeyboard(type: () => Promise<void>): Promise<void> {
  const typed = previous.then(type);
  previous = Promise.allSettled([typed]);
  return typed;
}

/**
 * Types the shortcuts, after those of any earlier call. Unless `windowId` is null, it stops and
 * rejects as soon as that top-level window is not the focused one.
 */
export function sendKeys(
  display: string,
  shortcuts: Shortcut[],
  windowId: number | null,
): Promise<void> {
  return withKeyboard(() => native.sendKeys(display, shortcuts, windowId));
}
