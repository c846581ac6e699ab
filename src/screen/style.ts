// xterm.js's packed attributes as SGR.
import type { Attributes } from "./internals.js";

export const inverse = 1 << 26;
export const hasExtended = 1 << 28;
const underline = 1 << 28;
/** Each bit with its parameter. */
const inForeground = [
  [1 << 27, 1],
  [1 << 29, 5],
  [inverse, 7],
  [1 << 30, 8],
  [1 << 31, 9],
] as const;
const inBackground = [
  [1 << 27, 2],
  [1 << 26, 3],
  [1 << 30, 53],
] as const;
const colourKinds = { usual: 0, ofSixteen: 1, indexed: 2, direct: 3 };

/** It sets all of them, whatever was set before. */
export function styleSequence({ fg, bg, extended }: Attributes): string {
  let style = "";
  for (const [bit, parameter] of inForeground) if (fg & bit) style += `;${parameter}`;
  for (const [bit, parameter] of inBackground) if (bg & bit) style += `;${parameter}`;
  if (fg & underline) style += ";4";
  style += colour(30, fg) + colour(40, bg);
  const details = fg & underline && bg & hasExtended ? (extended?._ext ?? 0) : 0;
  const shape = (details >> 26) & 7;
  // Apart, so that a terminal that cannot read colons loses only these.
  const rest = shape > 1 ? `\x1b[4:${shape}m${underlineColour(details)}` : "";
  return `\x1b[0${style}m${shape === 1 ? underlineColour(details) : rest}`;
}

function partsOf(packed: number): { kind: number; value: number; rgb: number[] } {
  const rgb = [(packed >> 16) & 255, (packed >> 8) & 255, packed & 255];
  return { kind: (packed >> 24) & 3, value: packed & 255, rgb };
}

/** `base` is 30 for the foreground and 40 for the background. */
function colour(base: number, packed: number): string {
  const { kind, value, rgb } = partsOf(packed);
  if (kind === colourKinds.usual) return "";
  if (kind === colourKinds.direct) return `;${base + 8};2;${rgb.join(";")}`;
  if (kind === colourKinds.indexed) return `;${base + 8};5;${value}`;
  return `;${base + (value < 8 ? value : 52 + value)}`;
}

function underlineColour(packed: number): string {
  const { kind, value, rgb } = partsOf(packed);
  // xterm.js has all bits set for the usual colour.
  if (kind === colourKinds.usual || (packed & 0x3ffffff) === 0x3ffffff) return "";
  return kind === colourKinds.direct ? `\x1b[58:2::${rgb.join(":")}m` : `\x1b[58:5:${value}m`;
}
