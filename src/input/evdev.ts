import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import {
  type BackendHook,
  type HookEvent,
  type HookSettings,
  openNativeHook,
} from "../../bindings/hook.js";
import type { Recognizer } from "../../bindings/recognizer.js";

const root = dirname(createRequire(import.meta.url).resolve("flickmux/package.json"));
const udevRule = join(root, "native/backends/evdev/70-flickmux.rules");

/** Grabs the mice themselves, below any Wayland compositor. */
export async function openEvdev(
  settings: HookSettings,
  recognizer: Recognizer,
  onEvent: (event: HookEvent) => void,
): Promise<BackendHook> {
  const hook = await openNativeHook("evdev", "", settings, recognizer, onEvent).catch(explain);
  // All motion passes through this process, so Ctrl-Z would freeze the pointer.
  if (process.listenerCount("SIGTSTP") === 0) process.on("SIGTSTP", () => {});
  return hook;
}

function explain(cause: Error): never {
  if (!cause.message.includes("Cannot open")) throw cause;
  throw new Error(
    `${cause.message}. To allow it, read ${udevRule}, copy it to /etc/udev/rules.d, and run: ` +
      "sudo modprobe uinput && sudo udevadm control --reload && sudo udevadm trigger",
    { cause },
  );
}
