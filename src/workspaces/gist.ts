import { limits } from "../protocol/limits.js";
import { oneLine } from "../screen/sequences.js";

/** The start of a text, on one line. */
export function gistOf(text: string | null): string {
  const opening = (text ?? "").slice(0, 10 * limits.gistChars).replace(/\s+/g, " ");
  const letters = [...oneLine(opening).trim()];
  const isWhole = letters.length <= limits.gistChars;
  return isWhole ? letters.join("") : `${letters.slice(0, limits.gistChars - 1).join("")}…`;
}
