import { effect } from "@preact/signals";
import type { Focus } from "../../../../client/index.js";
import { era, ignoreFailure, request } from "./connection.js";
import { pageName } from "./moves.js";

function focusNow(): Focus {
  if (!document.hasFocus() || document.hidden) return "none";
  return document.activeElement?.matches(".stage textarea") ? "input" : "window";
}

/** Tells the service where the focus is. Gestures such as `swipe-up` depend on it. */
export function reportFocus(): void {
  let reported: Focus | null = null;
  let focusedAt: number | undefined;
  function report(): void {
    const focus = focusNow();
    if (focus === reported) return;
    reported = focus;
    if (focus !== "none") focusedAt = Date.now();
    request("focus.set", { focus, focusedAt, name: pageName }).catch(ignoreFailure);
  }
  // While a blur is dispatched, the next element does not have the focus yet.
  const soon = (): void => void setTimeout(report);
  addEventListener("focus", report, true);
  for (const type of ["blur", "visibilitychange", "hashchange"]) addEventListener(type, soon, true);
  effect(() => {
    reported = null;
    if (era.value) report();
  });
}
