import type { State, TerminalSize } from "../../client/index.js";
import { prefixName } from "../../protocol/prefix-keys.js";
import { oneLine } from "../../screen/sequences.js";
import { wrap } from "../../screen/wrap.js";
import { type Bar, barOf, boldPen } from "./bar.js";

/** What goes along with the user's next prompt, in full, so that they see it before it is sent. */
export function handOffBars(state: State, agentId: string, { cols, rows }: TerminalSize): Bar[] {
  const handOff = state.agents.find(({ id }) => id === agentId)?.handOff;
  if (!handOff) return [];
  const lines = wrap(oneLine(handOff), cols - 2);
  const heading = [
    { text: " Hand-off with your next prompt", pen: boldPen },
    { text: ` · ${prefixName(state)} h drops it`, target: { key: "h" } },
  ];
  const all = [heading, ...lines.map((text) => [{ text: ` ${text}` }])];
  return all.slice(0, Math.max(1, Math.floor(rows / 3))).map((parts) => barOf(parts, cols));
}
