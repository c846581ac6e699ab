import "./usage-page.css";
import type { ComponentChildren, JSX } from "preact";
import type { UsageReport, UsageSum } from "../../../../client/index.js";
import { caveatsOf, figureHeads, figuresOf } from "../../../../protocol/usage-words.js";
import { counted } from "../../../../protocol/words.js";
import { useQuery } from "../model/query.js";
import { route } from "../model/route.js";
import { projectName } from "../overview/project-name.js";
import { AgentName } from "../parts/agent.js";
import { UsageTable } from "./usage-table.js";

const spans = { "1": "Today", "7": "7 days", "30": "30 days", all: "All time" };
const scopes = { here: "This project", all: "All projects" };

export function UsagePage(): JSX.Element {
  const { query } = route.value;
  const span = Object.keys(spans).find((one) => one === query.get("days")) ?? "30";
  const all = query.get("scope") === "all";
  const now = new Date();
  const first = new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1 - Number(span));
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const { value, error } = useQuery(
    "usage.get",
    { all, since: span === "all" ? null : first.getTime(), timeZone },
    ["usage.changed", "task.deleted", "session.deleted", "remotes.changed"],
  );
  return (
    <section class="sheet usage-page" aria-label="Usage">
      <header>
        <h2 class="grow">Tokens and cost</h2>
        <Choice label="Projects" name="scope" choices={scopes} chosen={all ? "all" : "here"} />
        <Choice label="Period" name="days" choices={spans} chosen={span} />
      </header>
      {error && <p class="empty">{error}</p>}
      {value?.turns === 0 && <p class="empty">No coding agent has had a turn in this period.</p>}
      {value && value.turns > 0 && <Report report={value} all={all} />}
    </section>
  );
}

interface ChoiceProps {
  label: string;
  /** Its field in the address. */
  name: string;
  choices: Record<string, string>;
  chosen: string;
}

function Choice({ label, name, choices, chosen }: ChoiceProps): JSX.Element {
  const link = (value: string): string =>
    `#usage?${new URLSearchParams({ ...Object.fromEntries(route.value.query), [name]: value })}`;
  return (
    <nav class="views" aria-label={label}>
      {Object.entries(choices).map(([value, words]) => (
        <a key={value} href={link(value)} aria-current={value === chosen && "page"}>
          {words}
        </a>
      ))}
    </nav>
  );
}

function Report({ report, all }: { report: UsageReport; all: boolean }): JSX.Element {
  const { byDay, byWorkspace, byAgent, byModel, byTask, earlierTasks } = report;
  const folders = byWorkspace.map(({ workspace }) => workspace);
  const row = (key: string, usage: UsageSum, name: ComponentChildren = key) => ({
    key,
    name,
    usage,
  });
  const tables = {
    Day: byDay.map(({ day, usage }) => row(day, usage)),
    Project: (all ? byWorkspace : []).map(({ workspace, usage }) =>
      row(workspace, usage, <span title={workspace}>{projectName(workspace, folders)}</span>),
    ),
    Agent: byAgent.map(({ agentId, usage }) => row(agentId, usage, <AgentName id={agentId} />)),
    Model: byModel.map(({ model, usage }) => row(model, usage)),
    Task: byTask.map(({ taskId, title, usage }) =>
      row(
        taskId,
        usage,
        title === null ? "(deleted)" : <a href={`#trace/task/${taskId}`}>{title}</a>,
      ),
    ),
  };
  return (
    <div class="usage-report">
      <dl class="usage-totals">
        {figuresOf(report).map((figure, at) => (
          <div key={figureHeads[at]}>
            <dt>{figureHeads[at]}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      <p class="muted">{caveatsOf(report).join(" ")}</p>
      {Object.entries(tables).map(
        ([head, rows]) => rows.length > 0 && <UsageTable key={head} head={head} rows={rows} />,
      )}
      {earlierTasks > 0 && <p class="muted">And {counted(earlierTasks, "earlier task")}.</p>}
    </div>
  );
}
