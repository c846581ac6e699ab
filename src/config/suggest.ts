import { closestMatch } from "leven";

/** A hint to follow "unknown …": the near miss if there is one, else the choices. */
export function suggest(word: string, choices: readonly string[]): string {
  const near = closestMatch(word, choices, { maxDistance: Math.max(2, word.length / 3) });
  if (near) return `did you mean "${near}"?`;
  return `expected one of: ${choices.slice(0, 20).join(", ")}${choices.length > 20 ? ", …" : ""}`;
}
