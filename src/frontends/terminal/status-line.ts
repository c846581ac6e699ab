import type { AgentStatus, State } from "../../client/index.js";
import { oneLine } from "../../screen/sequences.js";

/** From the 256-colour palette, each readable under black text. */
const agentColours = [117, 215, 114, 183, 210, 186];

export const keyHelp =
  "d detach · n/p next/previous · 1-9 agent · PgUp scroll back · Ctrl-] itself";

/**
 * The agents, with the active one in its colour, then `notice` or else what the user most needs to
 * know. The terminal cuts it at its edge, since line wrap is off.
 */
export function statusLine(state: State, shownAgent: string, notice: string | null): string {
  const shown = state.agents.findIndex((agent) => agent.id === shownAgent);
  // With many agents, the active one and the notice must still fit.
  const first = Math.max(0, Math.min(shown - 2, state.agents.length - 5));
  const tabs = state.agents.slice(first, first + 5).map((agent, offset) => {
    const index = first + offset;
    const label = `${index + 1} ${oneLine(agent.name)}`;
    if (index !== shown) return ` ${label} `;
    return `\x1b[0;1;38;5;16;48;5;${agentColours[index % agentColours.length]}m[${label}]${bar}`;
  });
  const text = oneLine(notice ?? standingNotice(state, state.agents[shown]));
  return `${bar}\x1b[K${tabs.join("")} │ ${text}\x1b[0m`;
}

const bar = "\x1b[0;38;5;252;48;5;236m";

function standingNotice({ input, configProblems }: State, agent: AgentStatus | undefined): string {
  if (agent?.exit) return `${agent.exit.reason} · Enter restarts`;
  if (configProblems[0]) return configProblems[0].replace(/^.*[/\\](?=\w+\.json)/, "");
  if (input.paused) return "gestures paused · flickmux resume";
  if (input.backend === "none") return `Ctrl-] keys · hook off: ${input.reason}`;
  return "Ctrl-] keys · swipe to switch";
}
