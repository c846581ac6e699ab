// How many cells text takes. The panel's page uses this too, so it imports nothing of Node's.
import { eastAsianWidth } from "get-east-asian-width";

type Width = 0 | 1 | 2;

const joiner = 0x200d;
const emojiSelector = 0xfe0f;
const takesNoCell = /[\p{Mn}\p{Me}\p{Cf}\p{Cc}\u1160-\u11ff]/u;
const softHyphen = 0xad;
const pictograph = /\p{Extended_Pictographic}/u;
/** Emoji that are yet to be added will be here, and wide. */
const reservedForEmoji = /(?=\p{Cn})[\u{1f90c}-\u{1faff}]/u;

/** What a cell ends in, which decides whether the next character joins it. */
const ending = { other: 0, keycapBase: 1, pictograph: 2, joiner: 3 } as const;

const known = new Map<number, number>();

/** xterm.js's own packing. */
const pack = (end: number, width: number, joins = false): number =>
  (end << 3) | (width << 1) | Number(joins);
const widthIn = (packed: number): Width => ((packed >> 1) & 3) as Width;

function alone(code: number): number {
  if (code >= 0x20 && code < 0x7f) return pack(code <= 0x39 ? ending.keycapBase : ending.other, 1);
  let packed = known.get(code);
  if (packed === undefined) {
    const character = String.fromCodePoint(code);
    const spacing = reservedForEmoji.test(character) ? 2 : eastAsianWidth(code);
    const width = takesNoCell.test(character) && code !== softHyphen ? 0 : spacing;
    packed = pack(pictograph.test(character) ? ending.pictograph : ending.other, width);
    known.set(code, packed);
  }
  return packed;
}

/** An emoji of several characters takes two cells, as the coding agents count it. */
function charProperties(code: number, preceding: number): number {
  const own = alone(code);
  const [before, end] = [widthIn(preceding), preceding >> 3];
  if (code < 0x80 || before === 0) return own;
  const isEmoji = end === ending.pictograph;
  const isSkinTone = code >= 0x1f3fb && code <= 0x1f3ff;
  if (code === emojiSelector && end !== ending.other) return pack(end, 2, true);
  if (code === joiner && isEmoji) return pack(ending.joiner, before, true);
  if ((isSkinTone && isEmoji) || (end === ending.joiner && own >> 3 === ending.pictograph))
    return pack(ending.pictograph, 2, true);
  return widthIn(own) === 0 ? pack(end, before, true) : own;
}

interface Measures {
  unicode: {
    activeVersion: string;
    register(provider: {
      version: string;
      wcwidth(code: number): Width;
      charProperties(code: number, preceding: number): number;
    }): void;
  };
}

/** xterm.js's own tables are older than any terminal's. */
export function useWidths({ unicode }: Measures): void {
  unicode.register({ version: "own", wcwidth: (code) => widthIn(alone(code)), charProperties });
  unicode.activeVersion = "own";
}

export function widthOf(text: string): number {
  let [width, preceding] = [0, 0];
  for (const character of text) {
    const packed = charProperties(character.codePointAt(0) ?? 0, preceding);
    width += widthIn(packed) - (packed & 1 ? widthIn(preceding) : 0);
    preceding = packed;
  }
  return width;
}
