import type { Random } from "../recognition/random.js";

const vocabulary = 5000;

/** Returns what makes a text of so many made-up words of four letters, of which a few are common. */
export function wordsOf(random: Random): (count: number) => string {
  const word = (): string => (46_656 + Math.floor(random() ** 3 * vocabulary) * 331).toString(36);
  return (count) => Array.from({ length: count }, word).join(" ");
}
