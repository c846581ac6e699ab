import type { AgentStatus, State } from "../../client/index.js";
import { oneLine } from "../../screen/sequences.js";

/** From the 256-colour palette, each readable under black text. */
const agentColours = [117, 215, 114, 183, 210, 186];
const visibleTabs = 5;

export const bar = "\x1b[0;38;5;252;48;5;236m";

export function highlight(agentIndex: number): string {
  return `\x1b[0;1;38;5;16;48;5;${agentColours[agentIndex % agentColours.length]}m`;
}

export function stateOf({ state, unseen }: AgentStatus): string {
  return state === "blocked" ? "needs you" : unseen ? "replied" : state;
}

/**
 * The agents, with the active one in its colour, then `notice` or else what the user most needs to
 * know. As the sidebar it has every agent's state. The terminal cuts it at its edge, since line
 * wrap is off.
 */
export function statusLine(state: State, shownAgent: string, notice: string | null): string {
  const { agents, panel: controls } = state;
  const shown = agents.findIndex((agent) => agent.id === shownAgent);
  const tabs = agents.map((agent, index) => {
    const mark = controls.sidebar
      ? `: ${stateOf(agent)}`
      : agent.state === "blocked"
        ? " !"
        : agent.unseen
          ? " •"
          : "";
    const label = `${index + 1} ${oneLine(agent.name)}${mark}`;
    return index === shown ? `${highlight(index)}[${label}]${bar}` : ` ${label} `;
  });
  // With many agents the active one must still fit, and a notice needs most of the line.
  const count = notice ? 1 : controls.sidebar ? agents.length : visibleTabs;
  const first = Math.max(0, Math.min(shown - Math.min(2, count - 1), agents.length - count));
  const text = oneLine(notice ?? standingNotice(state, agents[shown]));
  return `${bar}\x1b[K${tabs.slice(first, first + count).join("")} │ ${text}\x1b[0m`;
}

function standingNotice(
  { input, configProblems, storageProblem }: State,
  agent: AgentStatus | undefined,
): string {
  if (agent?.exit) return `${agent.exit.reason} · Enter restarts`;
  if (storageProblem) return "the history has a problem; see flickmux status";
  if (configProblems[0]) return configProblems[0].replace(/^.*[/\\](?=\w+\.json)/, "");
  if (input.paused) return "gestures paused · Ctrl-] z resumes";
  if (input.backend === "none") return `Ctrl-] ? keys · hook off: ${input.reason}`;
  return "Ctrl-] ? keys · swipe to switch";
}
