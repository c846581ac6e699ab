import type { GesturesConfig } from "../config/gestures.js";
import type { Display } from "../protocol/methods.js";
import { hasXcb } from "./display.js";
import type { MouseHookChoice } from "./messages.js";

/** A back end asked for by name is used or fails; only `auto` looks at the session. */
export function chooseBackend(
  setting: GesturesConfig["backend"],
  display: Display,
  platform: NodeJS.Platform,
): MouseHookChoice {
  if (setting !== "auto") return { backend: setting, reason: "set in gestures.json" };
  if (platform === "win32") return { backend: "windows", reason: "this is Windows" };
  if (platform === "darwin") return { backend: "quartz", reason: "this is macOS" };
  if (platform !== "linux") return { backend: "uiohook", reason: "listen-only on this OS" };
  // Under XWayland DISPLAY is set too, but a grab would see X11 windows alone.
  if (display.WAYLAND_DISPLAY || display.XDG_SESSION_TYPE === "wayland") {
    return { backend: "evdev", reason: "Wayland session" };
  }
  if (!display.DISPLAY) return { backend: "none", reason: "no display (DISPLAY is not set)" };
  if (!hasXcb) return { backend: "uiohook", reason: "flickmux was built without the xcb headers" };
  return { backend: "x11", reason: `X11 display ${display.DISPLAY}` };
}
