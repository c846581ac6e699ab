// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject
import type { Screen } from "../../screen/screen.js";

export interface Mouse {
  action: "press" | "release" | "drag" | "hover" | "wheel";
  /** 0 is the left one. For the wheel, 0 is up and 1 is down. */
  button: number;
  /** The button, the modifiers and the kind, as the terminal packs them. */
  code: number;
  /** From 0. */
  x: number;
  y: number;
}

const [moving, wheel, noButton] = [32, 64, 3];
/** The oldest encoding adds this to each number, and has one byte for it. */
const offset = 32;

export function parseMouse(report: string): Mouse | null {
  const sgr = /^\x1b\[<(\d+);(\d+);(\d+)([Mm])$/.exec(report);
  if (!sgr && !(report.startsWith("\x1b[M") && report.length === 6)) return null;
  const [code = 0, x = 1, y = 1] = sgr
    ? sgr.slice(1, 4).map(Number)
    : [3, 4, 5].map((at) => report.charCodeAt(at) - offset);
  const button = (code & 3) + (code & 128 ? 8 : 0);
  const place = { button, code, x: x - 1, y: y - 1 };
  if (code & wheel) return { action: "wheel", ...place };
  if (code & moving) return { action: button === noButton ? "hover" : "drag", ...place };
  if (!sgr && button === noButton) return { action: "release", ...place, button: 0 };
  return { action: sgr?.[4] === "m" ? "release" : "press", ...place };
}

const reported = {
  none: [],
  x10: ["press"],
  vt200: ["press", "release", "wheel"],
  drag: ["press", "release", "wheel", "drag"],
  any: ["press", "release", "wheel", "drag", "hover"],
};

/** The report that a program has asked for, one byte a character. It may have asked for none. */
export function reportFor({ action, code, x, y }: Mouse, { modes, sgrMouse }: Screen): string {
  const wanted: string[] = reported[modes.mouseTrackingMode];
  if (!wanted.includes(action)) return "";
  if (sgrMouse) return `\x1b[<${code};${x + 1};${y + 1}${action === "release" ? "m" : "M"}`;
  const numbers = [action === "release" ? code | noButton : code, x + 1, y + 1];
  if (numbers.some((number) => number + offset > 255)) return "";
  return `\x1b[M${String.fromCharCode(...numbers.map((number) => number + offset))}`;
}
