import { reachesX11 } from "../../bindings/desktop.js";
import type { Display } from "../protocol/methods.js";
import type { Feature, InputStatus } from "../protocol/state.js";
import {
  type Desktop,
  type DesktopName,
  desktopFeatures,
  desktops,
  type Profile,
} from "./desktops.js";
import { askWayland } from "./wayland.js";

function at(name: DesktopName, address: string, whyNothing?: string): Desktop {
  const { features }: Profile = desktops[name];
  const lacks = new Map<Feature, string>();
  for (const feature of desktopFeatures) {
    const support = features[feature];
    const why = typeof support === "string" ? whyNothing : support.no;
    if (why) lacks.set(feature, why);
  }
  return { name, address, lacks };
}

/** Null with no display. A back end counts only if it works on one kind of desktop alone. */
export function chooseDesktop(
  backend: InputStatus["backend"],
  display: Display,
  platform: NodeJS.Platform,
): Desktop | null {
  if (platform === "win32") return at("windows", "windows");
  if (platform === "darwin" || backend === "quartz") return at("macos", "macos");
  const hearsXwayland = backend === "x11" || backend === "uiohook";
  const isWayland = display.WAYLAND_DISPLAY || display.XDG_SESSION_TYPE === "wayland";
  if (isWayland && !hearsXwayland) return askWayland(display);
  if (!display.DISPLAY) return null;
  const unbuilt = "flickmux was built without the headers that docs/install.md lists";
  const x11 = at("x11", display.DISPLAY, reachesX11 ? undefined : unbuilt);
  // That back end watches the windows itself.
  if (backend === "x11")
    for (const feature of ["windows", "drawn"] as const) x11.lacks.delete(feature);
  for (const feature of backend === "evdev" ? (["overlay", "windows", "drawn"] as const) : []) {
    x11.lacks.set(feature, "on X11, that takes the x11 back end");
  }
  return x11;
}

/** The desktop's address, if it can do this. */
export function addressFor(desktop: Desktop | null, feature: Feature): string | null {
  return desktop && !desktop.lacks.has(feature) ? desktop.address : null;
}
