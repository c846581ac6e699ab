import {
  type Hook,
  type HookEvent,
  type HookSettings,
  openNativeHook,
} from "../../bindings/hook.js";
import type { Recognizer } from "../../bindings/recognizer.js";
import { displayName } from "./display.js";
import { openUiohook } from "./uiohook.js";

export type { Hook, HookEvent, HookSettings };

type OpenHook = (
  settings: HookSettings,
  recognizer: Recognizer,
  onEvent: (event: HookEvent) => void,
) => Promise<Hook>;

const backends = {
  x11: (...rest) => openNativeHook("x11", displayName(), ...rest),
  uiohook: openUiohook,
} satisfies Record<string, OpenHook>;

export type BackendName = keyof typeof backends;

/** Resolves once the back end has the trigger. Rejects with a message that is meant for the user. */
export async function openHook(
  backend: BackendName,
  settings: HookSettings,
  recognizer: Recognizer,
  onEvent: (event: HookEvent) => void,
): Promise<Hook> {
  return backends[backend](settings, recognizer, onEvent);
}
