import { addon } from "./load.js";
import type { WindowInfo } from "./mouse-hook.js";

/** Where a stroke began, in the compositor's logical pixels, and the windows that there are. */
export interface StrokeStart {
  x: number;
  y: number;
  windows: WindowInfo[];
  /** 0 for none. */
  focusedId: number;
}

const native = addon as {
  canHearKeyboard?(): boolean;
  waylandProtocols?(address: string): string[];
  strokeStart?(address: string): Promise<StrokeStart | null>;
};

/** Whether evdev has been given a keyboard. Absent except on Linux. */
export const canHearKeyboard = native.canHearKeyboard;

/**
 * What the compositor at this address offers, by the names in src/desktop/desktops.ts. It blocks,
 * for 2 s at the most, and throws if there is no answer. Absent from a build without Wayland.
 */
export const waylandProtocols = native.waylandProtocols;

/** Of the stroke that is being drawn, or else of the last. Null if the compositor does not tell. */
export const strokeStart = native.strokeStart;
