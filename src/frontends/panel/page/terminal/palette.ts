// Agents take the terminal to be dark, and paint their own dark backgrounds. So the light theme turns
// the brightness of every colour around. Emoji have no colour to turn, and stay as they are.
import type { ITheme } from "@xterm/xterm";

type Rgb = number[];

const named = {
  background: "#101216",
  foreground: "#dde1e8",
  cursor: "#dde1e8",
  cursorAccent: "#101216",
  black: "#262a33",
  red: "#ff8787",
  green: "#87d787",
  yellow: "#e8c77b",
  blue: "#7fb2ff",
  magenta: "#d7afff",
  cyan: "#7adbd8",
  white: "#c9ced8",
  brightBlack: "#7c8494",
  brightRed: "#ffa8a8",
  brightGreen: "#a9e8a9",
  brightYellow: "#f5dda0",
  brightBlue: "#a6c9ff",
  brightMagenta: "#e6ccff",
  brightCyan: "#a3ece9",
  brightWhite: "#ffffff",
};

/** The same hue, as dark as it was light. */
function turned(colour: Rgb): Rgb {
  const [red = 0, green = 0, blue = 0] = colour;
  const shift = 255 - 2 * (0.213 * red + 0.715 * green + 0.072 * blue);
  return colour.map((part) => Math.round(Math.min(255, Math.max(0, part + shift))));
}

const toHex = (colour: Rgb): string =>
  `#${colour.map((part) => part.toString(16).padStart(2, "0")).join("")}`;

const fromHex = (hex: string): Rgb => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** Colours 16 to 255: a cube, and then greys. */
function numbered(): Rgb[] {
  const levels = [0, 95, 135, 175, 215, 255];
  const cube = levels.flatMap((r) => levels.flatMap((g) => levels.map((b) => [r, g, b])));
  return [...cube, ...Array.from({ length: 24 }, (_, step) => Array(3).fill(8 + 10 * step))];
}

export const darkPalette: ITheme = { ...named, selectionBackground: "#87d7ff44" };

export const lightPalette: ITheme = {
  ...Object.fromEntries(
    Object.entries(named).map(([name, hex]) => [name, toHex(turned(fromHex(hex)))]),
  ),
  background: "#ffffff",
  selectionBackground: "#1f62c444",
  extendedAnsi: numbered().map(turned).map(toHex),
};

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: escape sequences are the subject
const style = /\x1b\[[\d;:]*m/g;
const unfinished = /\x1b(?:\[[\d;:]{0,200})?$/;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: escape sequences are the subject
/** A numbered colour is matched too, or its number could be read as the start of an exact one. */
const colour = /(?<=[[;])([345]8)(?:;5;\d+|(?:;2;|:2:(?:\d*:)?)(\d+[;:]\d+[;:]\d+))/g;

/** Turns the exact colours in a program's output, which no palette reaches. */
export class LightColours {
  /** The start of a sequence that the next output will finish. */
  #held = "";

  turn(output: string): string {
    const text = this.#held + output;
    this.#held = unfinished.exec(text)?.[0] ?? "";
    return text
      .slice(0, text.length - this.#held.length)
      .replace(style, (sequence) =>
        sequence.replace(colour, (whole, layer: string, exact?: string) =>
          exact ? `${layer};2;${turned(exact.split(/[;:]/).map(Number)).join(";")}` : whole,
        ),
      );
  }
}
