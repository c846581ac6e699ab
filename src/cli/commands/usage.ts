import { type Command, InvalidArgumentError, Option } from "commander";
import type { UsageReport, UsageSum } from "../../client/index.js";
import { absencesOf, caveatsOf, figureHeads, figuresOf } from "../../protocol/usage-words.js";
import { counted } from "../../protocol/words.js";
import { oneLine } from "../../screen/sequences.js";
import { connectOrStart, using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

type Row = [name: string, usage: UsageSum];

const groupings = {
  day: ({ byDay }) => byDay.map(({ day, usage }): Row => [day, usage]),
  workspace: ({ byWorkspace }) =>
    byWorkspace.map(({ workspace, usage }): Row => [workspace, usage]),
  agent: ({ byAgent }) => byAgent.map(({ agentId, usage }): Row => [agentId, usage]),
  model: ({ byModel }) => byModel.map(({ model, usage }): Row => [model, usage]),
  task: ({ byTask }) =>
    byTask.map(({ taskId, title, usage }): Row => {
      const gist = Array.from(title ?? "(deleted)").slice(0, titleChars);
      return [`${taskId.slice(0, 8)} ${gist.join("")}`, usage];
    }),
} satisfies Record<string, (report: UsageReport) => Row[]>;
type Grouping = keyof typeof groupings;

interface Options extends JsonOption {
  by?: Grouping;
  task?: string;
  turn?: string;
  since?: number;
  until?: number;
  all?: boolean;
}

const titleChars = 32;
/** Of each grouping, unless it is the one asked for. */
const fewRows = 7;

export function define(command: Command): void {
  command
    .argument("[agent]", "only this agent's turns; AGENT@MACHINE is another machine's")
    .addOption(
      new Option("--by <what>", "one table, with all its rows").choices(Object.keys(groupings)),
    )
    .option("--task <id>", "only this task's turns")
    .option("--turn <id>", "only this turn")
    .option("--since <day>", "from 2026-12-01, today or yesterday, or the last 7d", (text) =>
      dayStart(text, 0),
    )
    .option("--until <day>", "to the end of that day", (text) => dayStart(text, 1))
    .option("--all", "in every workspace, also of other machines")
    .option(...jsonFlag)
    .action((agent: string | undefined, options: Options) =>
      using(connectOrStart(), async (client) => {
        const { task, turn, since, until, all } = options;
        const filter = { agent, task, turn, since, until, all };
        const usage = await client.request("usage.get", { ...filter, timeZone: ownTimeZone() });
        report(options, usage, usage.turns > 0 ? asText(usage, options) : nothing(usage, options));
      }),
    );
}

/** Undefined if TZ holds something that has no name. */
function ownTimeZone(): string | undefined {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return timeZone === "Etc/Unknown" ? undefined : timeZone;
}

/** Local midnight, `later` days after the day that the text names. `7d` is the first of 7 with today. */
function dayStart(text: string, later: number): number {
  const isDate = /^\d{4}-\d\d-\d\d$/.test(text);
  const date = isDate ? new Date(`${text}T00:00`) : new Date();
  const span = Number(
    /^([1-9]\d{0,4})d$/.exec(text)?.[1] ?? ["today", "yesterday"].indexOf(text) + 1,
  );
  // A day past the end of its month is taken for one of the next.
  if (isDate ? date.getDate() !== Number(text.slice(8)) : span === 0)
    throw new InvalidArgumentError("Give a day as 2026-12-31, today or yesterday, or days as 7d.");
  const day = date.getDate() - (isDate ? 0 : span - 1) + later;
  return new Date(date.getFullYear(), date.getMonth(), day).getTime();
}

function nothing(usage: UsageReport, { all, task, turn }: Options): string {
  const elsewhere = all || task || turn ? "" : " --all covers every workspace.";
  return [`No tokens are recorded for that.${elsewhere}`, ...absencesOf(usage).map(oneLine)].join(
    "\n",
  );
}

function asText(usage: UsageReport, { by, all, turn }: Options): string {
  const usual: Grouping[] = turn ? ["model"] : (Object.keys(groupings) as Grouping[]);
  const shown = by ? [by] : usual.filter((grouping) => all || grouping !== "workspace");
  const tables = shown.flatMap((grouping): string[][][] => {
    const rows = groupings[grouping](usage);
    const kept = by ? rows : rows.slice(0, fewRows);
    const left = rows.length - kept.length + (grouping === "task" ? usage.earlierTasks : 0);
    const more = `and ${counted(left, `more ${grouping}`)}: ${by ? "--until" : `--by ${grouping}`}`;
    const head = [grouping.replace(/./, (letter) => letter.toUpperCase()), ...figureHeads];
    const cells = kept.map(([name, sum]) => [oneLine(name), ...figuresOf(sum)]);
    return rows.length > 0 ? [[head, ...cells, ...(left > 0 ? [[more]] : [])]] : [];
  });
  const total = [
    ...(tables.length > 0 ? [] : [["", ...figureHeads]]),
    ["Total", ...figuresOf(usage)],
  ];
  return [...aligned([...tables, total]), caveatsOf(usage).map(oneLine).join("\n")].join("\n\n");
}

/** The tables share their columns, with names to the left and figures to the right. */
function aligned(tables: string[][][]): string[] {
  const widths: number[] = [];
  for (const row of tables.flat().filter((cells) => cells.length > 1))
    for (const [at, { length }] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, length);
  const pad = (cell: string, at: number): string =>
    at === 0 ? cell.padEnd(widths[at] ?? 0) : cell.padStart(widths[at] ?? 0);
  return tables.map((rows) => rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n"));
}
