import { addon } from "./load.js";
import type { Recognizer } from "./recognizer.js";

/** Always listed in this order. */
export type Modifier = "ctrl" | "alt" | "shift" | "super";
export type ChordName = "wheel-up" | "wheel-down" | "rocker" | "double-click";
export type ButtonName = "left" | "middle" | "right" | "back" | "forward" | "other";

export interface WindowInfo {
  id: number;
  class: string;
  instance: string;
  title: string;
}

/** Every field that is given must match, whatever its ASCII case. */
export interface WindowRule {
  /** Equals the window's class or its instance. */
  class?: string | undefined;
  /** A part of the title. */
  title?: string | undefined;
}

/** Distances are logical pixels, which the back end scales. */
export interface MouseHookSettings {
  /** A logical button: `right` is the one that opens context menus. */
  trigger: "right" | "middle" | "back" | "forward";
  startPx: number;
  sampleIntervalMs: number;
  minStepPx: number;
  minLengthPx: number;
  holdMs: number;
  /** How long after a gesture Esc takes it back. Default 0. */
  confirmMs?: number;
  /** The gestures that may do what cannot be taken back without that wait. Default none. */
  atOnce?: string[];
  /** Default 400. */
  doubleClickMs?: number;
  /** The combinations that are bound. Any other bypasses the hook untouched. Default `[[]]`. */
  modifierSets?: Modifier[][];
  /** The chords that are bound. An unbound wheel or rocker goes to the application. Default none. */
  chords?: ChordName[];
  /** Windows that get the untouched button. Default none. */
  exclude?: WindowRule[];
  /** Default false. */
  excludeFullScreen?: boolean;
  /** The desktop swaps left and right. Only `evdev` has to be told. Default false. */
  leftHanded?: boolean;
}

/** How things stood at the press. */
export interface Context {
  modifiers: Modifier[];
  /** The focused window, which need not be the one under the pointer. */
  window: WindowInfo | null;
  /** The window under the pointer. */
  drawnOn: WindowInfo | null;
}

/**
 * Points are x, y, ms triples in real screen pixels, timed from the press. Every `first` progress
 * is followed by exactly one stroke, short or cancelled.
 */
export type MouseHookEvent =
  | ({
      type: "stroke";
      /** Counts strokes and chords. */
      serial: number;
      points: Float64Array;
      name: string | null;
      nearest: string | null;
      score: number;
    } & Context)
  /** Drawing started, but the path was under `minLengthPx` and was replayed as a click. */
  | { type: "short"; points: Float64Array }
  | ({
      type: "progress";
      /** The samples since the last progress event. The first has all from the press. */
      points: Float64Array;
      first: boolean;
      /** What releasing now would be: null while the path is too short or rejected. */
      name: string | null;
      score: number;
    } & Context)
  | ({ type: "chord"; serial: number; name: ChordName } & Context)
  /** Esc, a click, time or anything else ended a drawing. */
  | { type: "cancelled" }
  /**
   * With `confirmMs`, exactly one follows each recognised stroke and each chord, before the next.
   * It is cancelled by Esc, a lock or a pause, and stands once the time is up or a gesture begins.
   */
  | { type: "settled"; cancelled: boolean }
  /** The panic chord has paused or resumed the hook. */
  | { type: "panic"; paused: boolean }
  /** A button has kept gestures from beginning for some seconds. Null once it is up. */
  | { type: "held"; button: ButtonName | null }
  /** The display went away, or a new trigger could not be grabbed. The hook has ended. */
  | { type: "lost"; reason: string };

export interface MouseHook {
  /** In force from the next press. The recognizer is copied: call this again after changing it. */
  configure(settings: MouseHookSettings, recognizer: Recognizer): void;
  /** Shortens the `confirmMs` of that gesture, if it is still the last. With 0, Esc is free on return. */
  confirmWithin(serial: number, ms: number): void;
  /** Gives the mouse back, and a withheld press with it. No event follows. */
  close(): void;
  /** A paused hook leaves the mouse alone, but still heeds the panic chord. */
  setPaused(paused: boolean): void;
  /** While true, the focused window is exempt from `excludeFullScreen`. */
  setFrontEndFocused(focused: boolean): void;
}

/** A back end's own hook, which still has to be told when the session is locked. */
export interface BackendMouseHook extends MouseHook {
  setLocked(locked: boolean): void;
}

type Events = MouseHookEvent[] | undefined;

/**
 * The hook's state machine, for a back end that can only listen. Buttons are uiohook's numbers, and
 * modifiers are bits in the order of `Modifier`.
 */
export interface Listener extends Pick<MouseHook, "configure" | "setFrontEndFocused"> {
  press(x: number, y: number, ms: number, modifiers: number, button: number): Events;
  release(x: number, y: number, ms: number, modifiers: number, button: number): Events;
  move(x: number, y: number, ms: number): Events;
  escape(x: number, y: number, ms: number, modifiers: number): Events;
  tick(x: number, y: number, ms: number): Events;
  confirmWithin(serial: number, ms: number): Events;
  setPaused(paused: boolean): Events;
  setLocked(locked: boolean): Events;
  /** When the next tick is due. */
  deadline(): number | undefined;
}

const native = addon as {
  Hook: {
    new (
      backend: string,
      display: string,
      settings: MouseHookSettings,
      recognizer: Recognizer,
      onEvent: (event: MouseHookEvent | { type: "ready" }) => void,
    ): BackendMouseHook;
    checkDisplay?: (display: string) => void;
  };
  promptForAccessibility?: () => Promise<void>;
  /** `display` is the address of the desktop to ask about windows at each press, or empty. */
  Listener: new (
    settings: MouseHookSettings,
    recognizer: Recognizer,
    display: string,
  ) => Listener;
};

export const Listener = native.Listener;

/** Throws unless the X display accepts a connection. Absent from a build without xcb. */
export const checkDisplay = native.Hook.checkDisplay;

/** Shows macOS's prompt, unless it is allowed already. Absent from a build for another system. */
export const promptForAccessibility = native.promptForAccessibility;

/** Starts a native back end on its own thread, and resolves once it holds the trigger. */
export function openNativeMouseHook(
  backend: string,
  display: string,
  settings: MouseHookSettings,
  recognizer: Recognizer,
  onEvent: (event: MouseHookEvent) => void,
): Promise<BackendMouseHook> {
  return new Promise((resolve, reject) => {
    let ready = false;
    const hook = new native.Hook(backend, display, settings, recognizer, (event) => {
      if (event.type === "ready") {
        ready = true;
        resolve({
          configure: hook.configure.bind(hook),
          confirmWithin: (serial, ms) => hook.confirmWithin(serial, ms),
          setPaused: (paused) => hook.setPaused(paused),
          setLocked: (locked) => hook.setLocked(locked),
          setFrontEndFocused: (focused) => hook.setFrontEndFocused(focused),
          close,
        });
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
