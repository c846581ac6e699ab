import type { TerminalSize } from "../../client/index.js";
import type { Bar } from "./bar.js";
import type { Picture } from "./picture.js";

/** With `passes`, it is finished and the key is for the agent. */
export type Outcome = "stays" | "ends" | "passes";

/** Something of flickmux's own that has the keyboard for a while. No key reaches the agent meanwhile. */
export interface Modal {
  /** For the status line. */
  readonly notice: string;
  /** Shown in this agent's pane, in place of its screen. */
  readonly cover?: { agentId: string; draw(size: TerminalSize): Picture };
  /** The id of the agent that it asks about. */
  readonly subject?: string;
  /** Drawn over the bottom of the screen. */
  bars?(size: TerminalSize): Bar[];
  /** It gets each key in its plain form. */
  press(key: string): Outcome;
  paste?(text: string): Outcome;
  /** What takes its place when a switch has taken its `cover` away. */
  displaced?(): Modal | null;
}

export const isUp = (key: string): boolean => key === "\x1b[A" || key === "\x1bOA";
export const isDown = (key: string): boolean => key === "\x1b[B" || key === "\x1bOB";
export const isCancel = (key: string): boolean => key === "\x1b" || key === "\x03";

const longestLine = 4096;

/** A line of text after one more key, or a paste. */
export function edited(text: string, key: string): string {
  if (key === "\x7f" || key === "\b") return text.replace(/.$/u, "");
  if (key === "\x15") return "";
  return key.startsWith("\x1b") ? text : (text + key.replace(/\p{Cc}/gu, "")).slice(0, longestLine);
}
