import type { Prices } from "../config/prices.js";
import { FlickmuxError } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import type { UsageReport, UsageSum } from "../protocol/usage.js";
import type { Charge, MeteredTurn } from "../store/ledger.js";
import { largerFirst } from "./sums.js";
import { Tally } from "./tally.js";

export interface Outlook {
  prices: Prices;
  timeZone?: string;
  titleOf(taskId: string): string | null;
}

/** Every time zone's days begin on a quarter of an hour. */
const quarterMs = 15 * 60_000;

/** A tally for each key, in the order that they came in. */
class Groups {
  readonly #tallies = new Map<string, Tally>();

  constructor(private readonly prices: Prices) {}

  addTurn(key: string, charges: Charge[]): void {
    const tally = this.#tallies.get(key) ?? new Tally(this.prices);
    this.#tallies.set(key, tally);
    tally.addTurn(charges);
  }

  get sums(): [key: string, usage: UsageSum][] {
    return Array.from(this.#tallies, ([key, { sum }]) => [key, sum]);
  }

  get largestFirst(): [key: string, usage: UsageSum][] {
    return this.sums.sort(([, one], [, other]) => largerFirst(one, other));
  }
}

/** Sums up turns, which come latest first. */
export async function reportOn(
  turns: AsyncIterable<MeteredTurn>,
  { prices, timeZone, titleOf }: Outlook,
): Promise<UsageReport> {
  const dayOf = calendar(timeZone);
  const total = new Tally(prices);
  const days = new Groups(prices);
  const workspaces = new Groups(prices);
  const agents = new Groups(prices);
  const models = new Groups(prices);
  const tasks = new Groups(prices);
  const titles = new Map<string, string | null>();
  const earlier = new Set<string>();
  for await (const { workspace, agentId, taskId, startedAt, charges } of turns) {
    total.addTurn(charges);
    days.addTurn(dayOf(startedAt), charges);
    workspaces.addTurn(workspace, charges);
    agents.addTurn(agentId, charges);
    for (const model of new Set(charges.map((charge) => charge.model))) {
      const ofModel = charges.filter((charge) => charge.model === model);
      models.addTurn(model, ofModel);
    }
    if (taskId === null) continue;
    if (!titles.has(taskId) && titles.size < limits.usageTasks) titles.set(taskId, titleOf(taskId));
    if (titles.has(taskId)) tasks.addTurn(taskId, charges);
    else earlier.add(taskId);
  }
  return {
    ...total.sum,
    byDay: days.sums
      .sort(([one], [other]) => (one < other ? 1 : -1))
      .map(([day, usage]) => ({ day, usage })),
    byWorkspace: workspaces.largestFirst.map(([workspace, usage]) => ({ workspace, usage })),
    byAgent: agents.largestFirst.map(([agentId, usage]) => ({ agentId, usage })),
    byModel: models.largestFirst.map(([model, usage]) => ({ model, usage })),
    byTask: tasks.sums.map(([taskId, usage]) => ({
      taskId,
      title: titles.get(taskId) ?? null,
      usage,
    })),
    earlierTasks: earlier.size,
  };
}

/** Returns what gives a time's date. */
function calendar(timeZone: string | undefined): (time: number) => string {
  let format: Intl.DateTimeFormat;
  try {
    // Swedish dates are ISO dates.
    format = new Intl.DateTimeFormat("sv", { timeZone });
  } catch {
    const message = `There is no time zone "${timeZone}". Name one like Europe/Oslo.`;
    throw new FlickmuxError("invalid_payload", message);
  }
  let last = { quarter: Number.NaN, day: "" };
  return (time) => {
    const quarter = Math.floor(time / quarterMs);
    if (quarter !== last.quarter) last = { quarter, day: format.format(time) };
    return last.day;
  };
}
