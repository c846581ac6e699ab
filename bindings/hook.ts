import { addon } from "./load.js";
import type { Recognizer } from "./recognizer.js";

export interface HookSettings {
  /** A logical button: `right` is the one that opens context menus. */
  trigger: "right" | "middle" | "back" | "forward";
  startPx: number;
  sampleIntervalMs: number;
  minStepPx: number;
  minLengthPx: number;
  holdMs: number;
}

/** Points are x, y, ms triples in screen coordinates, timed from the press. */
export type HookEvent =
  | {
      type: "stroke";
      points: Float64Array;
      name: string | null;
      nearest: string | null;
      score: number;
    }
  /** Drawing started, but the path was under `minLengthPx` and was replayed as a click. */
  | { type: "short"; points: Float64Array }
  /** The display went away, or a new trigger could not be grabbed. The hook has ended. */
  | { type: "lost"; reason: string };

export interface Hook {
  /** In force from the next press. The recognizer is copied: call this again after changing it. */
  configure(settings: HookSettings, recognizer: Recognizer): void;
  /** Gives the mouse back, and a withheld press with it. No event follows. */
  close(): void;
}

/** The hook's state machine, for a back end that can only listen. Buttons are uiohook's numbers. */
export interface Listener extends Pick<Hook, "configure"> {
  press(x: number, y: number, ms: number, button: number): HookEvent | undefined;
  release(x: number, y: number, ms: number, button: number): HookEvent | undefined;
  move(x: number, y: number, ms: number): HookEvent | undefined;
  escape(x: number, y: number, ms: number): HookEvent | undefined;
}

const native = addon as {
  Hook: {
    new (
      backend: string,
      display: string,
      settings: HookSettings,
      recognizer: Recognizer,
      onEvent: (event: HookEvent | { type: "ready" }) => void,
    ): Hook;
    checkDisplay?: (display: string) => void;
  };
  Listener: new (settings: HookSettings, recognizer: Recognizer) => Listener;
};

export const Listener = native.Listener;

/** Throws unless the X display accepts a connection. Absent from a build without xcb. */
export const checkDisplay = native.Hook.checkDisplay;

/** Starts a native back end on its own thread, and resolves once it holds the trigger. */
export function openNativeHook(
  backend: "x11",
  display: string,
  settings: HookSettings,
  recognizer: Recognizer,
  onEvent: (event: HookEvent) => void,
): Promise<Hook> {
  return new Promise((resolve, reject) => {
    let ready = false;
    const hook = new native.Hook(backend, display, settings, recognizer, (event) => {
      if (event.type === "ready") {
        ready = true;
        resolve({ configure: hook.configure.bind(hook), close });
        return;
      }
      if (event.type === "lost") close();
      if (event.type === "lost" && !ready) reject(new Error(event.reason));
      else onEvent(event);
    });
    function close(): void {
      process.off("exit", close);
      hook.close();
    }
    // A press that is withheld at process.exit() or an uncaught exception still reaches its window.
    process.on("exit", close);
  });
}
