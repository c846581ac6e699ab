// In the terminal view, typing always goes somewhere: to the input, or to the active agent's terminal.
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { focusRequest, notePlace } from "./focus-request.js";
import type { Screens } from "./screens.js";

/** A field or a dialog has the keys, and has a use for them. */
function isTaken(): boolean {
  const isField = document.activeElement?.matches("input, select, textarea") ?? false;
  return isField || document.querySelector("dialog[open]") !== null;
}

export function useKeyboardFocus(
  screens: Screens,
  prompt: RefObject<HTMLTextAreaElement | null>,
  isCovered: boolean,
): void {
  function restore(): void {
    const request = focusRequest.peek();
    const inTerminal = request.place === "terminal";
    request.isMet = true;
    (inTerminal ? screens.terminalOf(screens.focus.peek()) : prompt.current)?.focus();
  }

  useLayoutEffect(() => {
    // A dialog that is closing gives the focus back first.
    if (!isCovered) queueMicrotask(restore);
  }, [focusRequest.value, isCovered]);

  useLayoutEffect(() => {
    const active = document.activeElement;
    if (active === document.body || active?.closest(".xterm")) restore();
  }, [screens.focus.value, screens.panes.value]);

  useLayoutEffect(() => {
    function onFocus({ target }: FocusEvent): void {
      if (target === prompt.current) notePlace("prompt");
      else if (target instanceof Element && target.closest(".xterm")) notePlace("terminal");
    }
    function onClick({ detail, target }: MouseEvent): void {
      const isOnControl = target instanceof Element && target.closest("button, a");
      // Whoever clicks by key is on their way through the page, and a selection is about to be copied.
      if (detail === 0 || (!isOnControl && getSelection()?.isCollapsed === false)) return;
      if (!isTaken()) restore();
    }
    // Nobody knows whom it was meant for, so it goes where it is seen before it is sent.
    function onStrayKey({ key, ctrlKey, metaKey }: KeyboardEvent): void {
      const isText = ctrlKey || metaKey ? key.toLowerCase() === "v" : /^\S$/u.test(key);
      if (isText && !isTaken()) prompt.current?.focus();
    }
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("focusin", onFocus, { signal });
    addEventListener("click", onClick, { signal });
    addEventListener("keydown", onStrayKey, { signal, capture: true });
    return () => listening.abort();
  }, []);
}
