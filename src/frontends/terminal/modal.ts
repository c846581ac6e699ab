import type { Screen } from "../../screen/screen.js";

/** Something of flickmux's own that has the keyboard for a while. No key reaches the agent meanwhile. */
export interface Modal {
  /** For the status line. */
  readonly notice: string;
  /** Shown instead of the agent's screen. */
  readonly screen?: Screen;
  /** Drawn over the bottom of the screen. */
  rows?(): string[];
  /** Returns false when it is finished. */
  press(key: string): boolean;
}

export const isUp = (key: string): boolean => key === "\x1b[A" || key === "\x1bOA";
export const isDown = (key: string): boolean => key === "\x1b[B" || key === "\x1bOB";
