import { type Hook, type HookEvent, type HookSettings, Listener } from "../../bindings/hook.js";
import type { Recognizer } from "../../bindings/recognizer.js";
import { displayName, reachDisplay } from "./display.js";

/**
 * Listens through uiohook-napi. It cannot swallow, so the application also gets the button.
 * If the X server goes away, Xlib ends the process, and there is no `lost` event.
 */
export async function openUiohook(
  settings: HookSettings,
  recognizer: Recognizer,
  onEvent: (event: HookEvent) => void,
): Promise<Hook> {
  const listener = new Listener(settings, recognizer);
  // With no display, start() aborts or deadlocks instead of throwing.
  if (process.platform === "linux") await reachDisplay(displayName());
  const { uIOhook, UiohookKey } = await import("uiohook-napi").catch((cause: Error) => {
    throw new Error(`Cannot load uiohook-napi (${cause.message}). Choose another back end.`);
  });

  const report = (event: HookEvent | undefined): void => {
    if (event) onEvent(event);
  };
  // An event's own time stays true when JavaScript runs late, but on macOS it is not in ms.
  const ms = (time: number): number => (process.platform === "darwin" ? performance.now() : time);
  uIOhook.on("mousedown", ({ x, y, time, button }) =>
    report(listener.press(x, y, ms(time), Number(button))),
  );
  uIOhook.on("mouseup", ({ x, y, time, button }) =>
    report(listener.release(x, y, ms(time), Number(button))),
  );
  uIOhook.on("mousemove", ({ x, y, time }) => report(listener.move(x, y, ms(time))));
  // uiohook-napi reports every keystroke. None but Esc goes further than this line.
  uIOhook.on("keydown", ({ keycode, time }) => {
    if (keycode === UiohookKey.Escape) report(listener.escape(0, 0, ms(time)));
  });

  try {
    uIOhook.start();
  } catch (cause) {
    uIOhook.removeAllListeners();
    const advice =
      process.platform === "darwin" ? " Allow Accessibility in System Settings, Privacy." : "";
    throw new Error(`uiohook did not start: ${(cause as Error).message}${advice}`, { cause });
  }
  let open = true;
  return {
    configure: listener.configure.bind(listener),
    setPaused: (paused) => listener.setPaused(paused),
    // With no windows there is no full-screen rule to be exempt from.
    setFrontEndFocused: () => undefined,
    capabilities: { swallow: false, windows: false },
    close(): void {
      if (!open) return;
      open = false;
      uIOhook.removeAllListeners();
      uIOhook.stop();
    },
  };
}
