import type { MouseHookEvent, WindowInfo } from "../../bindings/mouse-hook.js";
import { strokeStart } from "../../bindings/wayland.js";
import { readTree, windowAtStart } from "../desktop/sway.js";

/** A live sway answers within milliseconds. */
const patienceMs = 1000;

async function findWindow(compositor: string, ipc: string): Promise<WindowInfo | null> {
  const [start, tree] = await Promise.all([
    strokeStart?.(compositor),
    readTree(ipc, AbortSignal.timeout(patienceMs)),
  ]);
  return start ? windowAtStart(tree, start) : null;
}

/**
 * Fills in the window that each stroke is drawn on. sway can be asked only once drawing has begun,
 * so events wait for its answer then, and no longer do by the release.
 */
export function withDrawnOn(
  compositor: string,
  onEvent: (event: MouseHookEvent) => void,
): { hear(event: MouseHookEvent): void; close(): void } {
  let drawnOn: WindowInfo | null = null;
  let waiting: MouseHookEvent[] | null = null;
  let closed = false;
  const begins = (event: MouseHookEvent): boolean => event.type === "progress" && event.first;

  function pass(event: MouseHookEvent): void {
    if (closed) return;
    onEvent(event.type === "progress" || event.type === "stroke" ? { ...event, drawnOn } : event);
  }

  async function ask(events: MouseHookEvent[], ipc: string): Promise<void> {
    waiting = events;
    const found = await findWindow(compositor, ipc).catch(() => null);
    // After a stall, the answer may be about any of the strokes since.
    drawnOn = events.filter(begins).length === 1 ? found : null;
    waiting = null;
    events.forEach(pass);
  }

  return {
    hear(event: MouseHookEvent): void {
      if (waiting) waiting.push(event);
      else if (!begins(event)) pass(event);
      // The next login's sway has another.
      else void ask([event], process.env.SWAYSOCK ?? "");
    },
    close(): void {
      closed = true;
    },
  };
}
