import type { State } from "../../client/index.js";
import { keyLegend } from "../../protocol/prefix-keys.js";
import { oneLine } from "../../screen/sequences.js";
import { isDown, isUp, type Modal } from "./modal.js";
import { bar, highlight, stateOf } from "./status-line.js";

const visibleAgents = 9;

/** The agent menu. `choose` gets an agent's id, or null when it is dismissed. */
export class Menu implements Modal {
  readonly notice = "↑ ↓ Enter or a number chooses · any other key closes";
  #selected: number;

  constructor(
    private readonly state: () => State,
    private readonly choose: (agent: string | null) => void,
  ) {
    this.#selected = state().agents.findIndex(({ id }) => id === state().activeAgent);
  }

  rows(): string[] {
    const first = Math.max(0, this.#selected + 1 - visibleAgents);
    const agents = this.state().agents.map((agent, index) => {
      const pen = index === this.#selected ? `${highlight(index)}\x1b[K ›` : `${bar}\x1b[K  `;
      return `${pen} ${index + 1} ${oneLine(agent.name)}\x1b[32G ${stateOf(agent)}`;
    });
    const legend = ["", ...keyLegend].map((line) => `${bar}\x1b[K\x1b[2m ${line}`);
    return [`${bar}\x1b[K\x1b[1m Agents`, ...agents.slice(first, first + visibleAgents), ...legend];
  }

  press(key: string): boolean {
    const { agents } = this.state();
    if (isUp(key) || isDown(key)) {
      this.#selected = (this.#selected + (isUp(key) ? agents.length - 1 : 1)) % agents.length;
      return true;
    }
    const index = key === "\r" ? this.#selected : /^[1-9]$/.test(key) ? Number(key) - 1 : -1;
    this.choose(agents[index]?.id ?? null);
    return false;
  }
}
