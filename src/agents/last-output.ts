import type { Screen } from "../screen/screen.js";

const lines = 20;
const chars = 4000;

/** What is kept of an agent's screen to say why it ended. */
export function lastOutputOf(screen: Screen): string {
  return screen
    .text(4 * lines)
    .split("\n")
    .slice(-lines)
    .join("\n")
    .slice(-chars);
}
