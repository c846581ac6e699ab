// Usage with that of other machines. Each keeps the ledger of its own agents, and none is copied.
import { hasCode, toFailure } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import type { RequestOf } from "../protocol/methods.js";
import type { UsageReport, UsageSum } from "../protocol/usage.js";
import type { CardOutline, Cards } from "../store/cards.js";
import { addUp, largerFirst } from "../usage/sums.js";
import { farHopsOf } from "./delegation/far-card.js";
import type { Directory } from "./directory.js";
import { promptly } from "./promptly.js";

type Filter = Pick<
  RequestOf<"usage.get">,
  "since" | "until" | "timeZone" | "task" | "all" | "alone"
>;
type Missing = NonNullable<UsageReport["missing"]>[number];

/** What a machine answered. It is null if it knows of no such task. */
type Part = UsageReport | Missing | null;

/** How many of the latest hops on other machines are listed under their relays. */
const foldedHops = 1000;

/** Adds the usage of other machines to this one's. */
export class FarUsage {
  constructor(
    private readonly directory: Directory,
    private readonly cards: Cards,
  ) {}

  /** That of every machine. Two names for one count once. */
  async everywhere(here: Promise<UsageReport>, filter: Filter): Promise<UsageReport> {
    const epochs = new Set<string>();
    const parts = this.directory.all.map(async ({ name, machine }) => {
      const part = await this.#ask(name, { ...filter, alone: true });
      const epoch = machine.link?.epoch ?? name;
      return epochs.size < epochs.add(epoch).size ? part : null;
    });
    const hops = this.cards.endedElsewhere(filter.since ?? 0, foldedHops);
    return this.#merge(await Promise.all([here, ...parts]), hops);
  }

  /** That of a task of this service, with its hops elsewhere and all that they handed on. */
  async ofTask(here: Promise<UsageReport>, taskId: string, filter: Filter): Promise<UsageReport> {
    const cards = this.cards.ofTask(taskId);
    const parts = farHopsOf(cards).map(({ far }) =>
      this.#ask(far.machine, { ...filter, task: far.id }),
    );
    return this.#merge(await Promise.all([here, ...parts]), cards);
  }

  /** That of a task which is listed under `all`, and is another machine's own. */
  async ofTaskElsewhere(filter: Filter): Promise<UsageReport | undefined> {
    const parts = this.directory.all.map(({ name }) => this.#ask(name, { ...filter, alone: true }));
    return (await Promise.all(parts)).find(isReport);
  }

  async #ask(name: string, filter: Filter): Promise<Part> {
    try {
      const { machine } = this.directory.get(name);
      const report = await promptly(machine, "usage.get", filter);
      const byAgent = report.byAgent.map(({ agentId, usage }) => ({
        agentId: agentId.includes("@") ? agentId : `${agentId}@${name}`,
        usage,
      }));
      return { ...report, byAgent };
    } catch (error) {
      return hasCode(error, "not_found")
        ? null
        : { machine: name, problem: toFailure(error).message };
    }
  }

  #merge(parts: Part[], cards: CardOutline[]): UsageReport {
    const reports = parts.filter(isReport);
    const absent = parts.flatMap((part) => (isReport(part) ? (part.missing ?? []) : (part ?? [])));
    const missing = [...new Map(absent.map((one) => [one.machine, one])).values()];
    const relays = new Map(farHopsOf(cards).map(({ card, far }) => [far.id, card.taskId]));
    const taskRows = reports
      .flatMap(({ byTask }) => byTask)
      .map((row) => {
        const taskId = relays.get(row.taskId);
        return taskId ? { ...row, taskId, title: this.cards.titleOf(taskId) } : row;
      });
    const byTask = joined(taskRows, "taskId");
    return {
      ...addUp(reports),
      byDay: joined(
        reports.flatMap(({ byDay }) => byDay),
        "day",
      ).sort((one, other) => (one.day < other.day ? 1 : -1)),
      byWorkspace: largestFirst(
        joined(
          reports.flatMap(({ byWorkspace }) => byWorkspace),
          "workspace",
        ),
      ),
      byAgent: largestFirst(
        joined(
          reports.flatMap(({ byAgent }) => byAgent),
          "agentId",
        ),
      ),
      byModel: largestFirst(
        joined(
          reports.flatMap(({ byModel }) => byModel),
          "model",
        ),
      ),
      byTask: byTask.slice(0, limits.usageTasks),
      earlierTasks: reports.reduce(
        (sum, { earlierTasks }) => sum + earlierTasks,
        Math.max(0, byTask.length - limits.usageTasks),
      ),
      ...(missing.length > 0 && { missing }),
    };
  }
}

const isReport = (part: Part): part is UsageReport => part !== null && "turns" in part;

/** One row for each value of `key`, in the order that they came in. */
function joined<Row extends { usage: UsageSum }>(rows: Row[], key: keyof Row): Row[] {
  const byKey = new Map<unknown, Row>();
  for (const row of rows) {
    const before = byKey.get(row[key]);
    byKey.set(row[key], before ? { ...before, usage: addUp([before.usage, row.usage]) } : row);
  }
  return [...byKey.values()];
}

const largestFirst = <Row extends { usage: UsageSum }>(rows: Row[]): Row[] =>
  rows.sort((one, other) => largerFirst(one.usage, other.usage));
