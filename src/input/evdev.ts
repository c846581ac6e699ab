import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import {
  type BackendMouseHook,
  type MouseHookEvent,
  type MouseHookSettings,
  openNativeMouseHook,
} from "../../bindings/mouse-hook.js";
import type { Recognizer } from "../../bindings/recognizer.js";
import { canHearKeyboard } from "../../bindings/wayland.js";

const root = dirname(createRequire(import.meta.url).resolve("flickmux/package.json"));
const udevRule = join(root, "native/backends/evdev/70-flickmux.rules");

/** Grabs the mice themselves, below any Wayland compositor. */
export async function openEvdev(
  settings: MouseHookSettings,
  recognizer: Recognizer,
  onEvent: (event: MouseHookEvent) => void,
  desktop: string | null,
): Promise<BackendMouseHook> {
  const compositor = desktop?.startsWith("wayland:") ? desktop : "";
  const sway =
    compositor && process.env.SWAYSOCK
      ? (await import("./drawn-on-sway.js")).withDrawnOn(compositor, onEvent)
      : null;
  const hear = sway?.hear ?? onEvent;
  const hook = await openNativeMouseHook("evdev", compositor, settings, recognizer, hear).catch(
    explain,
  );
  // All motion passes through this process, so Ctrl-Z would freeze the pointer.
  if (process.listenerCount("SIGTSTP") === 0) process.on("SIGTSTP", () => {});
  return {
    ...hook,
    close(): void {
      sway?.close();
      hook.close();
    },
  };
}

/** Why it hears no modifiers and no Esc, unless it does. */
export function whyNoKeyboard(): string | null {
  return canHearKeyboard?.() ? null : "reading the keyboard is an opt-in (see docs/wayland.md)";
}

function explain(cause: Error): never {
  if (!cause.message.includes("Cannot open")) throw cause;
  throw new Error(
    `${cause.message}. To allow it, read ${udevRule}, copy it to /etc/udev/rules.d, and run: ` +
      "sudo modprobe uinput && sudo udevadm control --reload && sudo udevadm trigger",
    { cause },
  );
}
