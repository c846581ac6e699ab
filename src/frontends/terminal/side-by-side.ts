import type { Card, Pane, State } from "../../client/index.js";
import { stateInWords } from "../../protocol/reasons.js";
import { shortName } from "../../protocol/task-words.js";
import { agentPen, barOf, faintPen, usualPen } from "./bar.js";
import type { Row } from "./painter.js";
import { blankRow } from "./picture.js";

const divider = "\x1b[0;38;5;243m│\x1b[0m";

export function senderOf({ from, workspace }: Card, { agents }: State): string {
  return (
    agents.find(({ id }) => id === from)?.name ??
    (from === "user" ? "you" : shortName(from, workspace))
  );
}

/** Whose pane it is, and whom that agent is working for. */
export function headingOf(pane: Pane, state: State, isFocused: boolean, card?: Card): Row {
  const index = state.agents.findIndex(({ id }) => id === pane.agentId);
  const agent = state.agents[index];
  const name = ` ${index + 1} ${agent?.name ?? pane.agentId} `;
  const work = card ? ` ← ${senderOf(card, state)}: ${card.title}` : "";
  const pens = isFocused ? [agentPen(index), agentPen(index)] : [usualPen, faintPen];
  const parts = [name, `· ${agent ? stateInWords(agent) : "gone"}${work}`];
  return barOf(
    parts.map((text, at) => ({ text, pen: pens[at] })),
    pane.cols,
  );
}

/** The terminal's rows, from those of each pane. */
export function sideBySide(columns: { pane: Pane; rows: Row[] }[], height: number): Row[] {
  return Array.from({ length: height }, (_, y) => {
    const whole = { ...blankRow };
    for (const { pane, rows } of columns) {
      const row = rows[y] ?? blankRow;
      if (pane.left > 0) {
        // The cursor is put in its place only where that cannot be a step back over some text.
        const gap = pane.left - 1 - whole.width;
        const isSafe = whole.excess <= gap;
        whole.text += `${isSafe ? `\x1b[${pane.left}G` : " ".repeat(gap)}${divider}`;
        whole.excess = isSafe ? 0 : whole.excess;
      }
      whole.text += row.text;
      whole.width = pane.left + row.width;
      whole.excess += row.excess;
    }
    return whole;
  });
}
