import {
  type BackendHook,
  type Hook,
  type HookEvent,
  type HookSettings,
  openNativeHook,
} from "../../bindings/hook.js";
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

export type { BackendName, Hook, HookEvent, HookSettings };

/** What is up to the back end. The rest is up to the desktop. */
export const hookFeatures = ["swallow", "modifiers", "escape"] as const satisfies Feature[];
const keyboardFeatures = ["modifiers", "escape"] as const;

export interface Backend {
  /** What it can do. The user is told of every other feature. */
  features: readonly (typeof hookFeatures)[number][];
  /** Why it lacks `modifiers` and `escape` on this machine after all, if it does. */
  whyNoKeyboard?(): string | null;
  /** It takes the mouse from every session, so it must let go while ours is not the one in use. */
  wholeSeat?: true;
  /** `desktop` is the address of the one to ask about windows, if it tells. */
  open(
    settings: HookSettings,
    recognizer: Recognizer,
    onEvent: (event: HookEvent) => void,
    desktop: string | null,
  ): Promise<BackendHook>;
}

function native(name: BackendName, display = (): string => ""): Backend["open"] {
  return (settings, recognizer, onEvent) =>
    openNativeHook(name, display(), settings, recognizer, onEvent);
}

export const backends: Record<BackendName, Backend> = {
  x11: { features: hookFeatures, open: native("x11", displayName) },
  windows: { features: hookFeatures, open: native("windows") },
  evdev: { features: hookFeatures, whyNoKeyboard, wholeSeat: true, open: openEvdev },
  quartz: { features: hookFeatures, open: openQuartz },
  uiohook: { features: ["modifiers", "escape"], open: openUiohook },
};

/** What neither the back end nor the desktop can do, with the reason if there is one. */
export function lacksOf(
  backend: BackendName,
  desktop: Desktop | null,
): Map<Feature, string | null> {
  const own = hookFeatures.filter((feature) => !backends[backend].features.includes(feature));
  const unexplained = [...own, ...(desktop ? [] : desktopFeatures)];
  const deaf = backends[backend].whyNoKeyboard?.();
  return new Map([
    ...(deaf ? keyboardFeatures.map((feature): [Feature, string] => [feature, deaf]) : []),
    ...unexplained.map((feature): [Feature, null] => [feature, null]),
    ...(desktop?.lacks ?? []),
  ]);
}

/** Resolves once the back end has the trigger. Rejects with a message that is meant for the user. */
export async function openHook(
  backend: BackendName,
  settings: HookSettings,
  recognizer: Recognizer,
  onEvent: (event: HookEvent) => void,
  desktop = addressFor(chooseDesktop(backend, process.env, process.platform), "windows"),
): Promise<Hook> {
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
