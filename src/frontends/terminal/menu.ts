import type { State, TerminalSize } from "../../client/index.js";
import { keyLegend, prefixName } from "../../protocol/prefix-keys.js";
import { widthOf } from "../../screen/widths.js";
import { agentPen, type Bar, barOf, boldPen, faintPen, fit, type Part } from "./bar.js";
import { isDown, isUp, type Modal, type Outcome } from "./modal.js";
import { stateOf } from "./status-line.js";

const visibleAgents = 9;
const nameCols = 26;
const entryCols = 19;

/** The agent menu. `choose` gets an agent's id, or null when it is dismissed. */
export class Menu implements Modal {
  readonly notice = "↑ ↓ Enter, a number or a click chooses · any other key closes";
  #selected: number;

  constructor(
    private readonly state: () => State,
    shown: string,
    readonly choose: (agent: string | null) => void,
  ) {
    this.#selected = Math.max(
      0,
      state().agents.findIndex(({ id }) => id === shown),
    );
  }

  bars({ cols, rows }: TerminalSize): Bar[] {
    const state = this.state();
    const count = Math.max(1, Math.min(visibleAgents, rows - 1));
    const first = Math.max(0, this.#selected + 1 - count);
    const agents = state.agents.map((agent, index): Part[] => {
      const isSelected = index === this.#selected;
      const name = fit(`${index + 1} ${agent.name}`, nameCols);
      const text = ` ${isSelected ? "›" : " "} ${name}${" ".repeat(nameCols - widthOf(name))} ${stateOf(agent)}`;
      const line = text + " ".repeat(Math.max(0, cols - widthOf(text)));
      return [
        { text: line, target: { agent: agent.id }, ...(isSelected && { pen: agentPen(index) }) },
      ];
    });
    const lines = [[{ text: " Agents", pen: boldPen }], ...agents.slice(first, first + count)];

    lines.push([{ text: ` After ${prefixName(state)}`, pen: boldPen }]);
    const perLine = Math.max(1, Math.floor(cols / entryCols));
    const entries = keyLegend.map(([key, label]) => [
      { text: ` ${key} `, target: { key } },
      { text: label.padEnd(entryCols - 3), pen: faintPen, target: { key } },
    ]);
    for (let at = 0; at < entries.length; at += perLine)
      lines.push(entries.slice(at, at + perLine).flat());
    return lines.slice(0, rows).map((parts) => barOf(parts, cols));
  }

  press(key: string): Outcome {
    const { agents } = this.state();
    if (isUp(key) || isDown(key)) {
      this.#selected = (this.#selected + (isUp(key) ? agents.length - 1 : 1)) % agents.length;
      return "stays";
    }
    const index = key === "\r" ? this.#selected : /^[1-9]$/.test(key) ? Number(key) - 1 : -1;
    this.choose(agents[index]?.id ?? null);
    return "ends";
  }
}
