import { Mouse } from "./mouse.js";
import { Probe } from "./probe.js";
import { findTool, Tool } from "./tool.js";
import { startXvfb } from "./xvfb.js";

export { BUTTON, type DrawOptions, line, type Mouse, type Position } from "./mouse.js";
export { type App, Probe, type ProbeEvent } from "./probe.js";
export { SCREEN } from "./xvfb.js";

/** Key codes in Xvfb's default keymap. */
export const KEY = {
  escape: 9,
  a: 38,
  ctrl: 37,
  alt: 64,
  super: 133,
  shift: 50,
  capsLock: 66,
  numLock: 77,
} as const;

export interface Desktop {
  /** The value for DISPLAY. */
  readonly display: string;
  /** A device of its own, as a real mouse is. */
  readonly mouse: Mouse;
  /** The core XTest pointer, which xdotool and VNC servers use. */
  readonly xtest: Mouse;
  readonly probe: Probe;
  key(code: number, down: boolean): Promise<bigint>;
  stop(): Promise<void>;
}

/**
 * A private X display with two mice, a keyboard and a window that reports what it receives.
 * A `bare` one leaves that window out, to make room for a window manager.
 */
export async function startDesktop({
  bare = false,
  display,
}: {
  bare?: boolean;
  display?: string;
} = {}): Promise<Desktop> {
  // Checked first, so that a missing tool leaves no server behind.
  findTool();
  const xvfb = await startXvfb(display);
  const hands = new Tool(xvfb.display);
  const probe = new Probe(xvfb.display);
  const stop = async (): Promise<void> => {
    await Promise.all([hands.stop(), probe.stop(), xvfb.stop()]);
  };
  try {
    await Promise.all([hands.send("sync"), bare || probe.open()]);
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    display: xvfb.display,
    mouse: new Mouse(hands, "mouse"),
    xtest: new Mouse(hands, "xtest"),
    probe,
    key: (code, down) => hands.send(`key ${code} ${Number(down)}`),
    stop,
  };
}
