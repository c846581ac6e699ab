import { resolve } from "node:path";
import { reachesX11 } from "../../bindings/desktop.js";
import { waylandProtocols } from "../../bindings/wayland.js";
import { toFailure } from "../protocol/errors.js";
import type { Display } from "../protocol/methods.js";
import { type Desktop, desktopFeatures, desktops, type Profile, swayIpc } from "./desktops.js";

/** Other ways in which GNOME and KDE do some of what they offer no protocol for. */
function detoursOn(names: string[], { DISPLAY }: Display): NonNullable<Desktop["delegates"]> {
  const isGnome = names.includes("GNOME");
  return {
    ...((isGnome || names.includes("KDE")) && waylandProtocols && { keys: "portal" }),
    // It shows both to X programs, whichever window has the focus.
    ...(isGnome && DISPLAY && reachesX11 && { selection: DISPLAY, clipboard: DISPLAY }),
  };
}

/** Compositors differ, so this one is asked which of the table's means it offers. */
export function askWayland(display: Display): Desktop {
  const folder = display.XDG_RUNTIME_DIR ?? `/run/user/${process.getuid?.()}`;
  const address = `wayland:${resolve(folder, display.WAYLAND_DISPLAY ?? "wayland-0")}`;
  const desktop: Desktop = { name: "wayland", address, lacks: new Map() };

  let offered: string[] = [];
  let failure: string | undefined;
  try {
    if (waylandProtocols) offered = waylandProtocols(address);
    else failure = "flickmux was built without libwayland-dev";
  } catch (error) {
    failure = toFailure(error).message.replace(/\.$/, "");
    desktop.unanswered = true;
  }
  if (display.SWAYSOCK && offered.includes("foreign-toplevel")) offered.push(swayIpc);

  const { features }: Profile = desktops.wayland;
  const names = display.XDG_CURRENT_DESKTOP?.split(":") ?? [];
  const detours = detoursOn(names, display);
  for (const feature of desktopFeatures) {
    const means = features[feature];
    if (typeof means !== "string") {
      desktop.lacks.set(feature, means.no);
    } else if (offered.includes(means)) {
      delete detours[feature];
    } else if (!detours[feature]) {
      const compositor = names.at(-1) ?? "this compositor";
      desktop.lacks.set(feature, failure ?? `${compositor} does not offer ${means}`);
    }
  }
  return { ...desktop, delegates: detours };
}
