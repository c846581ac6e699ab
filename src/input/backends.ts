import {
  type BackendHook,
  type Hook,
  type HookEvent,
  type HookSettings,
  openNativeHook,
} from "../../bindings/hook.js";
import type { Recognizer } from "../../bindings/recognizer.js";
import { displayName } from "./display.js";
import { watchSessionLock } from "./session-lock.js";
import { openUiohook } from "./uiohook.js";

export type { Hook, HookEvent, HookSettings };

type OpenHook = (
  settings: HookSettings,
  recognizer: Recognizer,
  onEvent: (event: HookEvent) => void,
) => Promise<BackendHook>;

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
  const watching = new AbortController();
  const hook = await backends[backend](settings, recognizer, (event) => {
    if (event.type === "lost") watching.abort();
    onEvent(event);
  });
  watchSessionLock(hook.setLocked, watching.signal);
  return {
    ...hook,
    close(): void {
      watching.abort();
      hook.close();
    },
  };
}
