import type { Feature } from "../protocol/state.js";

/** What is up to the desktop. The rest is up to the back end that has the mouse. */
export const desktopFeatures = [
  "overlay",
  "keys",
  "windows",
  "drawn",
  "manage",
  "selection",
  "clipboard",
  "paste",
  "dock",
] as const satisfies Feature[];

/** The means by which a desktop does it, or why it does not. */
export type Support = string | { no: string };

export interface Profile {
  title: string;
  /** How far its code has been tried. docs/platforms.md explains the words. */
  tried: "Real" | "Emulated" | "Compiled";
  features: Record<(typeof desktopFeatures)[number], Support>;
}

export const swayIpc = "sway's IPC";
const notWritten = { no: "flickmux has no way to" };
const raisedOnly = { no: "switching to one raises its window" };

/** What each desktop can do. The status, `doctor` and docs/platforms.md derive from this. */
export const desktops = {
  x11: {
    title: "X11",
    tried: "Real",
    features: {
      overlay: "shaped windows",
      keys: "XTest",
      windows: "EWMH",
      drawn: "EWMH",
      manage: "EWMH",
      selection: "PRIMARY",
      clipboard: "CLIPBOARD",
      paste: "CLIPBOARD and XTest",
      dock: "ICCCM and EWMH",
    },
  },
  // A compositor is asked which of these means it offers.
  wayland: {
    title: "Wayland",
    tried: "Emulated",
    features: {
      overlay: "layer-shell",
      keys: "virtual-keyboard",
      windows: "foreign-toplevel",
      drawn: swayIpc,
      manage: "foreign-toplevel",
      selection: "data-control",
      clipboard: "data-control",
      paste: notWritten,
      dock: raisedOnly,
    },
  },
  windows: {
    title: "Windows",
    tried: "Emulated",
    features: {
      overlay: "layered windows",
      keys: "SendInput",
      windows: "Win32",
      drawn: "Win32",
      manage: "Win32",
      selection: { no: "Windows keeps none; copy it and use {clipboard}" },
      clipboard: "Win32",
      paste: "the clipboard and SendInput",
      dock: raisedOnly,
    },
  },
  macos: {
    title: "macOS",
    tried: "Compiled",
    features: {
      overlay: { no: "its windows need a main run loop, which Node lacks" },
      keys: "Quartz events",
      windows: "Accessibility",
      drawn: "the window server's list",
      manage: "Accessibility",
      selection: "Accessibility",
      clipboard: "pbpaste",
      paste: { no: "flickmux cannot yet tell there that a window has taken the text" },
      dock: raisedOnly,
    },
  },
} as const satisfies Record<string, Profile>;

export type DesktopName = keyof typeof desktops;

/** The desktop of this login, and what it turned out to offer. */
export interface Desktop {
  name: DesktopName;
  /** As the addon knows it: an X display's name, or else a name of ours. */
  address: string;
  /** What it cannot do, and why. */
  lacks: Map<Feature, string>;
  /** The addresses of other desktops that do something for it. */
  delegates?: Partial<Record<Feature, string>>;
  /** It could not be asked, and may turn out to offer more. */
  unanswered?: true;
}
