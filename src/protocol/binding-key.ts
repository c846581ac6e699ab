import type { Modifier } from "./gestures.js";

export const modifiers: readonly Modifier[] = ["ctrl", "alt", "shift", "super"];
/** Gestures made with buttons alone. */
export const chords = ["wheel-up", "wheel-down", "rocker", "double-click"] as const;

/** Splits a key such as `ctrl+shift+circle`. */
export function parseKey(key: string): { held: string[]; gesture: string } {
  const held = key
    .toLowerCase()
    .split("+")
    .map((part) => part.trim());
  return { gesture: held.pop() ?? "", held };
}

/** The one spelling of a gesture with modifiers. */
export function keyOf(gesture: string, held: readonly string[]): string {
  return [...modifiers.filter((modifier) => held.includes(modifier)), gesture].join("+");
}

export function normalKey(key: string): string {
  const { gesture, held } = parseKey(key);
  return keyOf(gesture, held);
}
