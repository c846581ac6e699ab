import { basename } from "node:path";
import type { AgentStatus, State } from "../../client/index.js";
import { prefixName } from "../../protocol/prefix-keys.js";
import { widthOf } from "../../screen/widths.js";
import { agentPen, type Bar, barOf, boldPen, fit, type Part, widthOfAll } from "./bar.js";

const longestName = 24;
/** What is left to the text beside the tabs, before some of those give way. */
const leastText = 16;
const separator = " │ ";
const workingMark = "◐";

export interface Status {
  state: State;
  shownAgent: string;
  isPinned: boolean;
  notice: string | null;
}

export function stateOf({ state, unseen }: AgentStatus): string {
  return state === "blocked" ? "needs you" : unseen ? "replied" : state;
}

export const projectOf = ({ workspace }: State): string => basename(workspace) || workspace;

/**
 * The agents, with the one in view in its colour; `notice`, or else what the user most needs to
 * know; and the project. As the sidebar it has every agent's state.
 */
export function statusLine(status: Status, cols: number): Bar {
  const { state, shownAgent, isPinned, notice } = status;
  const text = fit(notice ?? standingNotice(status), cols);
  const name = ` ${fit(projectOf(state), Math.min(longestName, Math.floor(cols / 4)))} `;
  const agents = state.agents.filter(
    ({ id }) => id === shownAgent || !isPinned || state.panel.sidebar,
  );
  const tabs = agents.map((agent) => tabOf(agent, status));
  const shown = agents.findIndex(({ id }) => id === shownAgent);

  // A notice is worth more than the other tabs, and at last more than the project.
  const isUrgent = notice !== null || Boolean(agents[shown]?.exit);
  const textCols = isUrgent ? widthOf(text) : state.panel.sidebar ? 0 : leastText;
  const beside = separator.length + textCols;
  const left = [...around(tabs, shown, cols - beside - widthOf(name)), { text: separator }];
  const room = cols - widthOfAll(left);
  const project = room - widthOf(name) >= Math.min(textCols, isUrgent ? cols : 0) ? name : "";
  const middle = fit(text, room - widthOf(project));
  const gap = " ".repeat(Math.max(0, room - widthOf(project) - widthOf(middle)));
  const target = { key: "m" };
  return barOf(
    [...left, { text: middle + gap, target }, { text: project, pen: boldPen, target }],
    cols,
  );
}

function tabOf(agent: AgentStatus, { state, shownAgent }: Status): Part[] {
  const index = state.agents.indexOf(agent);
  const { sidebar } = state.panel;
  const news = agent.state === "blocked" ? " !" : agent.unseen ? " •" : "";
  const label = `${index + 1} ${fit(agent.name, longestName)}${sidebar ? `: ${stateOf(agent)}` : news}`;
  const target = { agent: agent.id };
  // It has a cell of its own, so that the tabs do not move as turns come and go.
  const mark = { text: agent.state === "working" ? workingMark : " ", target };
  return agent.id === shownAgent
    ? [{ text: `[${label}]`, pen: agentPen(index), target }, mark]
    : [{ text: ` ${label} `, target }, mark];
}

/** The tab at `shown`, and as many of its neighbours as fit. Arrows stand for the others. */
function around(tabs: Part[][], shown: number, cols: number): Part[] {
  if (widthOfAll(tabs.flat()) <= cols) return tabs.flat();
  let [first, end] = [Math.max(shown, 0), shown + 1];
  const fits = (from: number, to: number): boolean =>
    from >= 0 && to <= tabs.length && widthOfAll(tabs.slice(from, to).flat()) + 2 <= cols;
  for (let count = -1; count !== end - first; ) {
    count = end - first;
    if (fits(first, end + 1)) end++;
    if (fits(first - 1, end)) first--;
  }
  const more = (text: string, isDue: boolean): Part[] =>
    isDue ? [{ text, target: { key: "m" } }] : [];
  return [
    ...more("‹", first > 0),
    ...tabs.slice(first, end).flat(),
    ...more("›", end < tabs.length),
  ];
}

function standingNotice({ state, shownAgent, isPinned }: Status): string {
  const { input, configProblems, storageProblem } = state;
  const agent = state.agents.find(({ id }) => id === shownAgent);
  const prefix = prefixName(state);
  if (agent?.exit) return `${agent.exit.reason} · Enter restarts`;
  if (storageProblem) return "the history has a problem; see flickmux status";
  if (configProblems[0]) return configProblems[0].replace(/^.*[/\\](?=\w+\.json)/, "");
  if (input.paused) return `gestures paused · ${prefix} z resumes`;
  if (isPinned) return `pinned · ${prefix} ? keys`;
  if (input.backend === "none") return `${prefix} ? keys · hook off: ${input.reason}`;
  return `${prefix} ? keys · swipe to switch`;
}
