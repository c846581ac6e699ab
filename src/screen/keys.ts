// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject
// Keys as terminals send them: the old way, by the kitty protocol, and by xterm's modifyOtherKeys.
import type { Shortcut } from "../protocol/shortcuts.js";

const held = { shift: 1, alt: 2, ctrl: 4, super: 8 } as const;
/** Caps Lock and Num Lock count as modifiers in the kitty protocol. */
const locks = 64 | 128;
const release = "3";

/** Its code, shifted code and code on a US layout; its modifiers and event; and its text. */
const kittyKey = /\x1b\[(\d+)(?::(\d*))?(?::(\d+))?(?:;(\d*)(?::(\d))?)?(?:;([\d:]*))?u/g;
const otherKey = /\x1b\[27;(\d+);(\d+)~/g;
const functionKey = /\x1b\[(\d+);(\d+)(?::(\d))?([~A-HPQS])/g;

/** The kitty protocol numbers keys that have no character from here, and the keypad's among them. */
const firstUnnamed = 57344;
const keypad = { first: 57399, keys: "0123456789./*-+\r=," };
const controlKeys = /^[\t\r\x1b\x7f]$/;
/** Keys that, with Ctrl, send what another does. */
// biome-ignore format: a table
const ctrlAliases: Record<string, string> = { 2: "@", 3: "[", 4: "\\", 5: "]", 6: "^", 7: "_", "-": "_", "/": "_" };

const characterOf = (code: string | number): string =>
  Number(code) <= 0x10ffff ? String.fromCodePoint(Number(code)) : "";
const modifiersIn = (parameter = ""): number => (Number(parameter || 1) - 1) & ~locks;

function plainForm(key: string, modifiers: number): string {
  // Modified, it adds a line and submits nothing, as this form does.
  if (key === "\r" && modifiers) return "\x1b\r";
  if (key === "\t" && modifiers & held.shift) return "\x1b[Z";
  const withCtrl = ctrlAliases[key] ?? key;
  const asControl = modifiers & held.ctrl && /^[ @-_a-z]$/.test(withCtrl);
  const character = asControl ? String.fromCharCode(withCtrl.charCodeAt(0) & 31) : key;
  return modifiers & (held.alt | held.super) ? `\x1b${character}` : character;
}

/** What keys mean, whichever way they were sent. Releases, and modifiers alone, mean nothing. */
export function plainKeys(typed: string): string {
  if (!typed.includes("\x1b[")) return typed;
  return typed
    .replace(kittyKey, (_, code, shifted, base, parameter, event, text) => {
      const modifiers = modifiersIn(parameter);
      if (event === release) return "";
      if (text) return text.split(":").map(characterOf).join("");
      const isUnnamed = code >= firstUnnamed && code < firstUnnamed + 200;
      let key = isUnnamed ? (keypad.keys[code - keypad.first] ?? "") : characterOf(code);
      if (modifiers & held.ctrl && base && code > 127) key = characterOf(base);
      else if (modifiers & held.shift) key = shifted ? characterOf(shifted) : key.toUpperCase();
      return key && plainForm(key, modifiers);
    })
    .replace(otherKey, (_, parameter, code) => plainForm(characterOf(code), modifiersIn(parameter)))
    .replace(functionKey, (_, number, parameter, event, final) => {
      const modifiers = modifiersIn(parameter);
      if (event === release) return "";
      if (modifiers) return `\x1b[${number};${modifiers + 1}${final}`;
      return `\x1b[${final === "~" ? number : ""}${final}`;
    })
    .replace(/\x1b\[(?:([PQS])|13~)/g, (_, f1ToF4 = "R") => `\x1bO${f1ToF4}`);
}

/** Which key of the keyboard a sequence is about, so that its release can be told from others. */
export function keyIdentity(key: string): string {
  const [, number, final] = /^\x1b[[O](\d*)[\d:;]*([~A-Zu])$/.exec(key) ?? [];
  if (!final) return `${key.toLowerCase().codePointAt(0)}u`;
  return final === "u" || final === "~" ? number + final : final;
}

export function isRelease(key: string): boolean {
  return /^\x1b\[[\d:]*;\d+:3[;~A-Zu]/.test(key);
}

/** False for what a terminal also sends from a window that is not in use: focus, hover and wheel. */
export function isByHand(sent: string): boolean {
  const passive = /\x1b\[(?:[IO]|<(\d+);\d+;\d+[Mm])/g;
  return plainKeys(sent).replace(passive, (report, button) => (button < 32 ? report : "")) !== "";
}

/** A key that came by modifyOtherKeys, for a program that asked for the kitty protocol. */
export function asKittyKey(key: string): string {
  return key.replace(otherKey, (_, parameter, code) => {
    const character = characterOf(code);
    const isText = modifiersIn(parameter) === held.shift && !controlKeys.test(character);
    return isText ? character : `\x1b[${character.toLowerCase().codePointAt(0)};${parameter}u`;
  });
}

export interface KeyboardModes {
  keyboardFlags: number;
  otherKeys: number;
  applicationCursorKeys: boolean;
}

export const plainKeyboard: KeyboardModes = {
  keyboardFlags: 0,
  otherKeys: 0,
  applicationCursorKeys: false,
};

const characters: Record<string, string> = {
  Enter: "\r",
  Tab: "\t",
  Escape: "\x1b",
  Space: " ",
  Backspace: "\x7f",
};
// biome-ignore format: a table
const sequences: Record<string, string> = {
  Up: "A", Down: "B", Right: "C", Left: "D", Home: "H", End: "F",
  Insert: "2~", Delete: "3~", PageUp: "5~", PageDown: "6~",
  F1: "P", F2: "Q", F3: "R", F4: "S", F5: "15~", F6: "17~", F7: "18~", F8: "19~",
  F9: "20~", F10: "21~", F11: "23~", F12: "24~",
};

/** What a terminal in these modes sends for a shortcut. Null for a key that it has nothing for. */
export function encodeKey(
  { key, modifiers: names }: Shortcut,
  modes: KeyboardModes,
): string | null {
  const modifiers = names.reduce((sum, name) => sum + held[name], 0);
  const sequence = sequences[key];
  if (sequence) {
    const [number, final = ""] = [sequence.slice(0, -1), sequence.at(-1)];
    if (modifiers) return `\x1b[${number || 1};${modifiers + 1}${final}`;
    const isApplication = final >= "P" || (modes.applicationCursorKeys && !modes.keyboardFlags);
    return number === "" && isApplication ? `\x1bO${final}` : `\x1b[${sequence}`;
  }
  const character = characters[key] ?? key;
  if (character.length > 1) return null;
  const shifted = modifiers & held.shift ? character.toUpperCase() : character;
  const isText = controlKeys.test(character) ? modifiers === 0 : modifiers <= held.shift;
  const code = character.charCodeAt(0);
  if (modes.keyboardFlags & 1 && (!isText || key === "Escape"))
    return `\x1b[${code}${modifiers ? `;${modifiers + 1}` : ""}u`;
  if (modes.otherKeys >= 2 && !isText) return `\x1b[27;${modifiers + 1};${shifted.charCodeAt(0)}~`;
  return plainForm(shifted, character === "\r" ? modifiers & held.alt : modifiers);
}
