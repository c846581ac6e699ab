import {
  type BackendHook,
  type Hook,
  type HookEvent,
  type HookSettings,
  openNativeHook,
} from "../../bindings/hook.js";
import type { Recognizer } from "../../bindings/recognizer.js";
import { features as allFeatures } from "../protocol/features.js";
import type { BackendName, Feature } from "../protocol/state.js";
import { displayName, hasXcb } from "./display.js";
import { openEvdev } from "./evdev.js";
import { watchSeat, watchSessionLock } from "./session-lock.js";
import { openUiohook } from "./uiohook.js";

export type { BackendName, Hook, HookEvent, HookSettings };

export interface Backend {
  /** What it can do. The user is told of every other feature. */
  features: readonly Feature[];
  /** The X display for its overlay, keys and paste. Other systems have no need of one. */
  display?: () => string;
  /** It takes the mouse from every session, so it must let go while ours is not the one in use. */
  wholeSeat?: true;
  open(
    settings: HookSettings,
    recognizer: Recognizer,
    onEvent: (event: HookEvent) => void,
  ): Promise<BackendHook>;
}

export const backends: Record<BackendName, Backend> = {
  x11: {
    features: allFeatures,
    display: displayName,
    open: (...rest) => openNativeHook("x11", displayName(), ...rest),
  },
  windows: {
    features: allFeatures,
    open: (...rest) => openNativeHook("windows", "", ...rest),
  },
  evdev: { features: ["swallow"], wholeSeat: true, open: openEvdev },
  quartz: {
    features: ["swallow", "modifiers", "escape"],
    open: (...rest) => openNativeHook("quartz", "", ...rest),
  },
  uiohook: {
    features: hasXcb ? allFeatures.filter((name) => name !== "swallow") : ["modifiers", "escape"],
    display: displayName,
    open: openUiohook,
  },
};

/** Resolves once the back end has the trigger. Rejects with a message that is meant for the user. */
export async function openHook(
  backend: BackendName,
  settings: HookSettings,
  recognizer: Recognizer,
  onEvent: (event: HookEvent) => void,
): Promise<Hook> {
  const watching = new AbortController();
  const hook = await backends[backend].open(settings, recognizer, (event) => {
    if (event.type === "lost") watching.abort();
    onEvent(event);
  });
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
