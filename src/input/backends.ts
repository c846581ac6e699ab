import {
  type BackendMouseHook,
  type MouseHook,
  type MouseHookEvent,
  type MouseHookSettings,
  openNativeMouseHook,
} from "../../bindings/mouse-hook.js";
import type { Recognizer } from "../../bindings/recognizer.js";
import { addressFor, chooseDesktop } from "../desktop/choose-desktop.js";
import type { Desktop } from "../desktop/desktops.js";
import { desktopFeatures } from "../desktop/desktops.js";
import { watchSeat, watchSessionLock } from "../desktop/session-lock.js";
import type { BackendName, Feature } from "../protocol/state.js";
import { displayName } from "./display.js";
import { openEvdev, whyNoKeyboard } from "./evdev.js";
import { openQuartz } from "./quartz.js";
import { openUiohook } from "./uiohook.js";

export type { BackendName, MouseHook, MouseHookEvent, MouseHookSettings };

/** What is up to the back end. The rest is up to the desktop. */
export const mouseHookFeatures = ["swallow", "modifiers", "escape"] as const satisfies Feature[];
const keyboardFeatures = ["modifiers", "escape"] as const;

export interface Backend {
  /** What it can do. The user is told of every other feature. */
  features: readonly (typeof mouseHookFeatures)[number][];
  /** Why it lacks `modifiers` and `escape` on this machine after all, if it does. */
  whyNoKeyboard?(): string | null;
  /** It takes the mouse from every session, so it must let go while ours is not the one in use. */
  wholeSeat?: true;
  /** `desktop` is the address of the one to ask about windows, if it tells. */
  open(
    settings: MouseHookSettings,
    recognizer: Recognizer,
    onEvent: (event: MouseHookEvent) => void,
    desktop: string | null,
  ): Promise<BackendMouseHook>;
}

function native(name: BackendName, display = (): string => ""): Backend["open"] {
  return (settings, recognizer, onEvent) =>
    openNativeMouseHook(name, display(), settings, recognizer, onEvent);
}

export const backends: Record<BackendName, Backend> = {
  x11: { features: mouseHookFeatures, open: native("x11", displayName) },
  windows: { features: mouseHookFeatures, open: native("windows") },
  evdev: { features: mouseHookFeatures, whyNoKeyboard, wholeSeat: true, open: openEvdev },
  quartz: { features: mouseHookFeatures, open: openQuartz },
  uiohook: { features: ["modifiers", "escape"], open: openUiohook },
};

/** What neither the back end nor the desktop can do, with the reason if there is one. */
export function lacksOf(
  backend: BackendName,
  desktop: Desktop | null,
): Map<Feature, string | null> {
  const own = mouseHookFeatures.filter((feature) => !backends[backend].features.includes(feature));
  const unexplained = [...own, ...(desktop ? [] : desktopFeatures)];
  const deaf = backends[backend].whyNoKeyboard?.();
  return new Map([
    ...(deaf ? keyboardFeatures.map((feature): [Feature, string] => [feature, deaf]) : []),
    ...unexplained.map((feature): [Feature, null] => [feature, null]),
    ...(desktop?.lacks ?? []),
  ]);
}

/** Resolves once the back end has the trigger. Rejects with a message that is meant for the user. */
export async function openMouseHook(
  backend: BackendName,
  settings: MouseHookSettings,
  recognizer: Recognizer,
  onEvent: (event: MouseHookEvent) => void,
  desktop = addressFor(chooseDesktop(backend, process.env, process.platform), "windows"),
): Promise<MouseHook> {
  const watching = new AbortController();
  const hook = await backends[backend].open(
    settings,
    recognizer,
    (event) => {
      if (event.type === "lost") watching.abort();
      onEvent(event);
    },
    desktop,
  );
  const watch = backends[backend].wholeSeat ? watchSeat : watchSessionLock;
  watch(hook.setLocked, watching.signal);
  return {
    ...hook,
    close(): void {
      watching.abort();
      hook.close();
    },
  };
}
