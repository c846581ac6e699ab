import type { State, TerminalSize } from "../../client/index.js";
import { keyLegend, prefixName } from "../../protocol/prefix-keys.js";
import { stateInWords } from "../../protocol/reasons.js";
import { widthOf } from "../../screen/widths.js";
import { agentPen, type Bar, barOf, boldPen, faintPen, fit, type Part, windowOn } from "./bar.js";
import { isDown, isUp, type Modal, type Outcome } from "./modal.js";

/** With less room than this for agents, it is the keys that are cut. */
const leastAgents = 5;
const nameCols = 26;
const entryCols = 19;

/** The agent menu. `choose` gets an agent's id, or null when it is dismissed. */
export class Menu implements Modal {
  readonly notice = "↑ ↓ Enter, a number or a click chooses · any other key closes";

  constructor(
    private readonly state: () => State,
    /** An id, since agents come and go while it is open. */
    private selected: string,
    readonly choose: (agent: string | null) => void,
  ) {}

  get #at(): number {
    return Math.max(
      0,
      this.state().agents.findIndex(({ id }) => id === this.selected),
    );
  }

  bars({ cols, rows }: TerminalSize): Bar[] {
    const state = this.state();
    const selected = this.#at;
    const agents = state.agents.map((agent, index): Part[] => {
      const isSelected = index === selected;
      const name = fit(`${index + 1} ${agent.name}`, nameCols);
      const text = ` ${isSelected ? "›" : " "} ${name}${" ".repeat(nameCols - widthOf(name))} ${stateInWords(agent)}${agent.worktree ? ` · ${agent.worktree.branch}` : ""}`;
      return [{ text, target: { agent: agent.id }, ...(isSelected && { pen: agentPen(index) }) }];
    });

    const keys: Part[][] = [[{ text: ` After ${prefixName(state)}`, pen: boldPen }]];
    const perLine = Math.max(1, Math.floor(cols / entryCols));
    const entries = keyLegend.map(([key, label]) => [
      { text: ` ${key} `, target: { key } },
      { text: label.padEnd(entryCols - 3), pen: faintPen, target: { key } },
    ]);
    for (let at = 0; at < entries.length; at += perLine)
      keys.push([...entries.slice(at, at + perLine).flat(), { text: "" }]);

    const room = Math.max(1, Math.min(leastAgents, rows - 1), rows - 1 - keys.length);
    const more = agents.length > room ? ` · ${selected + 1} of ${agents.length}` : "";
    const heading = [{ text: ` Agents${more}`, pen: boldPen }];
    const lines = [heading, ...windowOn(agents, selected, room), ...keys];
    return lines.slice(0, rows).map((parts) => barOf(parts, cols));
  }

  press(key: string): Outcome {
    const { agents } = this.state();
    if (isUp(key) || isDown(key)) {
      const next = agents.at((this.#at + (isUp(key) ? -1 : 1)) % agents.length);
      this.selected = next?.id ?? this.selected;
      return "stays";
    }
    const index = key === "\r" ? this.#at : /^[1-9]$/.test(key) ? Number(key) - 1 : -1;
    this.choose(agents[index]?.id ?? null);
    return "ends";
  }
}
