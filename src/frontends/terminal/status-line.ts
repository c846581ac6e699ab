import type { AgentStatus, State } from "../../client/index.js";
import { projectOf } from "../../protocol/addresses.js";
import { prefixName } from "../../protocol/prefix-keys.js";
import { reachInWords, unlinkedAt } from "../../protocol/reach.js";
import { markOf, reasonOf, stateInWords } from "../../protocol/reasons.js";
import { widthOf } from "../../screen/widths.js";
import { agentPen, type Bar, barOf, boldPen, fit, fitTyped, type Part, widthOfAll } from "./bar.js";

const longestName = 24;
/** A tab's number, brackets and mark, and the arrows beside it. */
const aroundName = 10;
/** What is left to the text beside the tabs, before some of those give way. */
const leastText = 16;
/** A narrower line has marks where words can be spared. */
const roomyCols = 60;
const separator = " │ ";
const workingMark = "◐";

export interface Status {
  state: State;
  shownAgent: string;
  isPinned: boolean;
  notice: string | null;
}

/**
 * The agents, with the one in view in its colour; `notice`, or else what the user most needs to
 * know; and the project. As the sidebar it has every agent's state.
 */
export function statusLine(status: Status, cols: number): Bar {
  const { state, shownAgent, isPinned, notice } = status;
  const text = fitTyped(notice ?? standingNotice(status), cols);
  const name = ` ${fit(projectOf(state.workspace), Math.min(longestName, Math.floor(cols / 4)))} `;
  const corner = [
    { text: elsewhere(state, cols), pen: boldPen, target: { key: "a" } },
    { text: name, pen: boldPen, target: { key: isPinned ? "m" : "w" } },
  ];
  const agents = state.agents.filter(
    ({ id }) => id === shownAgent || !isPinned || state.panel.sidebar,
  );
  const shown = agents.findIndex(({ id }) => id === shownAgent);

  // A notice is worth more than the other tabs, the end of a long name, and at last the project.
  const isUrgent =
    notice !== null || Boolean(agents[shown]?.exit ?? unlinkedAt(state, state.workspace));
  const textCols = isUrgent ? widthOf(text) : state.panel.sidebar ? 0 : leastText;
  const beside = separator.length + textCols;
  const spare = cols - Math.min(beside, Math.floor(cols / 2)) - aroundName;
  const nameCols = isUrgent ? Math.max(1, Math.min(longestName, spare)) : longestName;
  const tabs = agents.map((agent) => tabOf(agent, status, nameCols));
  const row = around(agents, tabs, shown, cols - beside - widthOfAll(corner));
  const left = [...row, { text: separator }];
  const room = cols - widthOfAll(left);
  const project =
    room - widthOfAll(corner) >= Math.min(textCols, isUrgent ? cols : 0) ? corner : [];
  const middle = fitTyped(text, room - widthOfAll(project));
  const gap = " ".repeat(Math.max(0, room - widthOfAll(project) - widthOf(middle)));
  return barOf([...left, { text: middle + gap, target: { key: "m" } }, ...project], cols);
}

/** How many wait for the user in other projects. */
function elsewhere({ attention = [], workspace }: State, cols: number): string {
  const reasons = attention.flatMap((one) => (one.workspace === workspace ? [] : one.reason));
  if (reasons.length === 0) return "";
  return ` ${markOf(reasons)} ${reasons.length}${cols < roomyCols ? "" : " elsewhere"} ·`;
}

function tabOf(agent: AgentStatus, { state, shownAgent }: Status, nameCols: number): Part[] {
  const index = state.agents.indexOf(agent);
  const { sidebar } = state.panel;
  const waits = markOf([reasonOf(agent)]);
  const ending = sidebar ? `: ${stateInWords(agent)}` : waits && ` ${waits}`;
  const label = `${index + 1} ${fit(agent.name, nameCols)}${ending}`;
  const target = { agent: agent.id };
  // It has a cell of its own, so that the tabs do not move as turns come and go.
  const mark = { text: agent.state === "working" ? workingMark : " ", target };
  return agent.id === shownAgent
    ? [{ text: `[${label}]`, pen: agentPen(index), target }, mark]
    : [{ text: ` ${label} `, target }, mark];
}

/** The tab at `shown`, and as many of its neighbours as fit. Arrows stand for the others, with their news. */
function around(agents: AgentStatus[], tabs: Part[][], shown: number, cols: number): Part[] {
  if (widthOfAll(tabs.flat()) <= cols) return tabs.flat();
  let [first, end] = [Math.max(shown, 0), shown + 1];
  const fits = (from: number, to: number): boolean =>
    from >= 0 && to <= tabs.length && widthOfAll(tabs.slice(from, to).flat()) + 4 <= cols;
  for (let count = -1; count !== end - first; ) {
    count = end - first;
    if (fits(first, end + 1)) end++;
    if (fits(first - 1, end)) first--;
  }
  const more = (arrow: string, hidden: AgentStatus[]): Part[] => {
    const mark = markOf(hidden.map(reasonOf));
    return hidden.length > 0 ? [{ text: arrow + (mark || " "), target: { key: "m" } }] : [];
  };
  return [
    ...more("‹", agents.slice(0, first)),
    ...tabs.slice(first, end).flat(),
    ...more("›", agents.slice(end)),
  ];
}

function standingNotice({ state, shownAgent, isPinned }: Status): string {
  const { input, configProblems, storageProblem } = state;
  const agent = state.agents.find(({ id }) => id === shownAgent);
  const prefix = prefixName(state);
  const machine = unlinkedAt(state, state.workspace);
  if (machine)
    return `${reachInWords(machine)} · ${prefix} ${isPinned ? "d detaches" : "w projects"}`;
  if (agent?.exit) return `${agent.exit.reason} · Enter restarts`;
  if (storageProblem) return "the history has a problem; see flickmux status";
  if (configProblems[0]) return configProblems[0].replace(/^.*[/\\](?=\w+\.json)/, "");
  if (input.paused) return `gestures paused · ${prefix} z resumes`;
  if (isPinned) return `pinned · ${prefix} ? keys`;
  if (input.backend === "none") return `${prefix} ? keys · hook off: ${input.reason}`;
  return `${prefix} ? keys · swipe to switch`;
}
