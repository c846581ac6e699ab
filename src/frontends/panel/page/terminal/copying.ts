import type { Terminal } from "@xterm/xterm";
import { counted } from "../../../../protocol/words.js";
import { copy } from "../model/clipboard.js";
import { letterOf } from "../model/keys.js";

const clipboardSequence = 52;

/** On macOS Cmd does both, and Ctrl is the agent's. */
function isCtrl(event: KeyboardEvent, letter: string): boolean {
  const isOurs = event.ctrlKey && !event.altKey && !navigator.platform.startsWith("Mac");
  return isOurs && letterOf(event) === letter;
}

export function isPasteKey(event: KeyboardEvent): boolean {
  return isCtrl(event, "v");
}

/** With nothing selected, Ctrl+C is for the agent. */
export function isCopyKey(event: KeyboardEvent, terminal: Terminal): boolean {
  return isCtrl(event, "c") && terminal.hasSelection();
}

/** Puts what the user selects, and what the agent copies, on the browser's clipboard. */
export function takeCopies(terminal: Terminal, element: HTMLElement): void {
  // The next Ctrl+C is for the agent again.
  element.addEventListener("copy", () => terminal.clearSelection());
  element.addEventListener("keydown", (event) => {
    if (!event.shiftKey || !isCtrl(event, "c")) return;
    // The browser would open its inspector.
    event.preventDefault();
    if (terminal.hasSelection()) void copy(terminal.getSelection(), "Copied");
    terminal.clearSelection();
  });
  terminal.parser.registerOscHandler(clipboardSequence, (body) => {
    const text = decoded(body.slice(body.indexOf(";") + 1));
    if (text && document.hasFocus())
      void copy(text, `The agent copied ${counted([...text].length, "character")}`);
    return true;
  });
}

/** Null for what is not base64, such as the `?` that asks to read the clipboard. */
function decoded(base64: string): string | null {
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  } catch {
    return null;
  }
}
