import {
  type BackendMouseHook,
  Listener,
  type MouseHookEvent,
  type MouseHookSettings,
} from "../../bindings/mouse-hook.js";
import type { Recognizer } from "../../bindings/recognizer.js";
import { displayName, reachDisplay } from "./display.js";

type Keys = Record<"ctrlKey" | "altKey" | "shiftKey" | "metaKey", boolean>;

function modifierBits({ ctrlKey, altKey, shiftKey, metaKey }: Keys): number {
  return Number(ctrlKey) + 2 * Number(altKey) + 4 * Number(shiftKey) + 8 * Number(metaKey);
}

/** As native/hook/button_map.h numbers them. */
const wheelButtons = { up: 6, down: 7 };

/**
 * Listens through uiohook-napi. It cannot swallow, so the application also gets the button.
 * If the X server goes away, Xlib ends the process, and there is no `lost` event.
 */
export async function openUiohook(
  settings: MouseHookSettings,
  recognizer: Recognizer,
  onEvent: (event: MouseHookEvent) => void,
  desktop: string | null,
): Promise<BackendMouseHook> {
  if (process.platform === "darwin") {
    // At the first key it waits on the main dispatch queue, which Node never runs.
    throw new Error('uiohook hangs on macOS. Remove "backend" from gestures.json to use quartz.');
  }
  const listener = new Listener(settings, recognizer, desktop ?? "");
  // With no display, start() aborts or deadlocks instead of throwing.
  if (process.platform === "linux") await reachDisplay(displayName());
  const { uIOhook, UiohookKey, WheelDirection } = await import("uiohook-napi").catch(
    (cause: Error) => {
      throw new Error(`Cannot load uiohook-napi (${cause.message}). Choose another back end.`);
    },
  );

  let open = true;
  let timer: NodeJS.Timeout | undefined;
  const report = (events: MouseHookEvent[] | undefined): void => {
    for (const event of events ?? []) if (open) onEvent(event);
  };
  /** The events' clock less ours. */
  let offset = 0;
  const clock = (): number => performance.now() + offset;
  const advance = (events: MouseHookEvent[] | undefined, now: number): void => {
    offset = now - performance.now();
    report(events);
    clearTimeout(timer);
    const due = listener.deadline();
    if (due === undefined || !open) return;
    timer = setTimeout(() => advance(listener.tick(0, 0, due), due), due - now);
  };
  // An event's own time stays true when JavaScript runs late.
  const feed = (
    kind: "press" | "release",
    event: Keys & { x: number; y: number; time: number },
    button: number,
  ): void => {
    const now = event.time;
    advance(listener[kind](event.x, event.y, now, modifierBits(event), button), now);
  };

  uIOhook.on("mousedown", (event) => feed("press", event, Number(event.button)));
  uIOhook.on("mouseup", (event) => feed("release", event, Number(event.button)));
  uIOhook.on("mousemove", ({ x, y, time: now }) => {
    const events = listener.move(x, y, now);
    // Motion that begins a drawing moves the deadline. At rest it must cost no timer.
    if (events) advance(events, now);
  });
  uIOhook.on("wheel", (event) => {
    if (event.direction !== WheelDirection.VERTICAL || event.rotation === 0) return;
    const button = event.rotation < 0 ? wheelButtons.up : wheelButtons.down;
    feed("press", event, button);
    feed("release", event, button);
  });
  // uiohook-napi reports every keystroke, and auto-repeats too. None but Esc goes further.
  let escapeDown = false;
  uIOhook.on("keydown", (event) => {
    if (event.keycode !== UiohookKey.Escape || escapeDown) return;
    escapeDown = true;
    report(listener.escape(0, 0, event.time, modifierBits(event)));
  });
  uIOhook.on("keyup", ({ keycode }) => {
    if (keycode === UiohookKey.Escape) escapeDown = false;
  });

  try {
    uIOhook.start();
  } catch (cause) {
    uIOhook.removeAllListeners();
    throw new Error(`uiohook did not start: ${(cause as Error).message}`, { cause });
  }
  return {
    configure: listener.configure.bind(listener),
    confirmWithin: (serial, ms) => advance(listener.confirmWithin(serial, ms), clock()),
    setPaused: (paused) => report(listener.setPaused(paused)),
    setLocked: (locked) => report(listener.setLocked(locked)),
    setFrontEndFocused: listener.setFrontEndFocused.bind(listener),
    close(): void {
      if (!open) return;
      open = false;
      clearTimeout(timer);
      uIOhook.removeAllListeners();
      uIOhook.stop();
    },
  };
}
