import { closestMatch } from "leven";

const MODIFIERS = ["ctrl", "alt", "shift", "super"] as const;
export type Modifier = (typeof MODIFIERS)[number];

export interface Shortcut {
  modifiers: Modifier[];
  /** One Latin-1 character, in lower case if it is a letter, or one of `KEY_NAMES`. */
  key: string;
}

export const KEY_NAMES: readonly string[] = [
  ...["Enter", "Tab", "Escape", "Space", "Backspace", "Delete", "Insert", "Menu", "Print", "Pause"],
  ...["Left", "Up", "Right", "Down", "Home", "End", "PageUp", "PageDown"],
  ...["VolumeUp", "VolumeDown", "Mute", "PlayPause", "NextTrack", "PreviousTrack"],
  ...Array.from({ length: 12 }, (_, index) => `F${index + 1}`),
];

export const MAX_SHORTCUTS = 32;

const modifierSpellings = new Map<string, Modifier>([
  ...MODIFIERS.map((name) => [name, name] as const),
  ["control", "ctrl"],
  ["option", "alt"],
  ["win", "super"],
  ["cmd", "super"],
]);

const keySpellings = new Map<string, string>([
  ...KEY_NAMES.map((name) => [name.toLowerCase(), name] as const),
  ["return", "Enter"],
  ["esc", "Escape"],
  ["del", "Delete"],
  ["page_up", "PageUp"],
  ["page_down", "PageDown"],
  ["plus", "+"],
  ["minus", "-"],
]);

/** Reads shortcuts that are separated by spaces, such as "ctrl+b n". Throws if one is not valid. */
export function parseShortcuts(text: string): Shortcut[] {
  if (text.trim() === "") throw new Error('No keys are given. Write them like "ctrl+shift+t".');
  const words = text.trim().split(/\s+/, MAX_SHORTCUTS + 1);
  if (words.length > MAX_SHORTCUTS) {
    throw new Error(`At most ${MAX_SHORTCUTS} shortcuts can be sent at once. Use fewer.`);
  }
  return words.map(parseShortcut);
}

/** Also as tmux and the manuals of terminal programs write them: `C-c`, `^C`, `Ctrl-C` and `BSpace`. */
export function parseTerminalKeys(text: string): Shortcut[] {
  const short: Record<string, string> = { C: "ctrl", M: "alt", S: "shift" };
  // biome-ignore format: a table
  const tmuxNames: Record<string, string> = {
    BSpace: "Backspace", BTab: "shift+Tab", DC: "Delete", IC: "Insert",
    NPage: "PageDown", PgDn: "PageDown", PPage: "PageUp", PgUp: "PageUp",
  };
  const spellOut = (held: string): string =>
    held.replace(/(\w+)-/g, (_, one) => `${short[one] ?? one}+`);
  return parseShortcuts(
    text
      .replace(/(?<!\S)\^(?=\S)/g, "ctrl+")
      .replace(/(?<!\S)(?:(?:[CMS]|[Cc]trl|[Aa]lt|[Ss]hift)-(?=\S))+/g, spellOut)
      .replace(/\b[A-Z][A-Za-z]+\b/g, (name) => tmuxNames[name] ?? name),
  );
}

function parseShortcut(word: string): Shortcut {
  // A plus at the very end is the key itself, as in "ctrl++".
  const parts = word.split(/\+(?!$)/);
  const key = parts.pop() ?? "";
  const held = new Set(parts.map((part) => lookUp("modifier", part, modifierSpellings, word)));
  const isCharacter = /^[!-~¡-ÿ]$/.test(key);
  // "Ctrl+T" is how menus write ctrl+t, but a capital on its own means the capital.
  if (isCharacter && held.size === 0 && key !== key.toLowerCase()) held.add("shift");
  return {
    modifiers: MODIFIERS.filter((modifier) => held.has(modifier)),
    key: isCharacter ? key.toLowerCase() : lookUp("key", key, keySpellings, word),
  };
}

function lookUp<T>(kind: string, name: string, spellings: Map<string, T>, word: string): T {
  const found = spellings.get(name.toLowerCase());
  if (found !== undefined) return found;
  const maxDistance = Math.min(2, name.length - 1);
  const near = closestMatch(name.toLowerCase(), [...spellings.keys()], { maxDistance });
  const choices = kind === "key" ? ["a Latin character", ...KEY_NAMES] : MODIFIERS;
  const advice = near
    ? `Did you mean "${spellings.get(near)}"?`
    : `Join modifiers and a key with "+", as in "ctrl+b n". A ${kind} is one of: ${choices.join(", ")}.`;
  throw new Error(`Unknown ${kind} "${name}" in "${word}". ${advice}`);
}
