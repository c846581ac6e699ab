import { withKeyboard } from "./keyboard.js";
import { addon } from "./load.js";
import type { WindowInfo, WindowRule } from "./mouse-hook.js";

export type WindowCommand = "close" | "minimise" | "maximise" | "raise";
/** `selection` is the text that is selected now. */
export type TextSource = "selection" | "clipboard";

const native = addon as {
  commandWindow(address: string, windowId: number, command: WindowCommand): Promise<void>;
  focusedWindow(address: string): Promise<WindowInfo | null>;
  windowsMatching(address: string, rule: WindowRule): Promise<WindowInfo[]>;
  readText(address: string, source: TextSource): Promise<string>;
  reachesX11?: true;
};

/** This build can draw on X11, type into it and ask it about windows. */
export const reachesX11: boolean = native.reachesX11 ?? false;

/** It waits for any typing, whose focus it might take. `raise` resolves once the window has it. */
export function commandWindow(
  address: string,
  windowId: number,
  command: WindowCommand,
  deadline?: number,
): Promise<void> {
  return withKeyboard(() => native.commandWindow(address, windowId, command), deadline);
}

export const focusedWindow = native.focusedWindow;

export const windowsMatching = native.windowsMatching;

/** Empty if it holds no text. More than 1 MiB is refused. */
export const readText = native.readText;
