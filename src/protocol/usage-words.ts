import type { UsageReport, UsageSum } from "./usage.js";
import { counted } from "./words.js";

/** As in "1,234,567". */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** With more digits for less than a dollar, and never as zero unless it is. */
export function dollars(amount: number): string {
  if (amount > 0 && amount < 0.0001) return "<$0.0001";
  const [whole, cents = ""] = amount.toFixed(amount < 1 ? 4 : 2).split(".");
  return `$${grouped(Number(whole))}.${cents.replace(/(?<=..)0+$/, "")}`;
}

export function isUnknown({ turns, unknownTurns }: UsageSum): boolean {
  return turns > 0 && unknownTurns === turns;
}

/** `~` marks the estimate, and `+` a sum that leaves something out. */
export function costOf(sum: UsageSum): string {
  if (sum.estimatedCostUsd === null) return isUnknown(sum) ? "unknown" : "no price";
  const isPart = sum.unknownTurns > 0 || sum.unpricedModels.length > 0;
  return `~${dollars(sum.estimatedCostUsd)}${isPart ? "+" : ""}`;
}

export const figureHeads = ["Turns", "Input", "Cache read", "Cache write", "Output", "Est. cost"];

/** A sum as the cells under `figureHeads`. */
export function figuresOf(sum: UsageSum): string[] {
  const tokens = [sum.inputTokens, sum.cacheReadTokens, sum.cacheWriteTokens, sum.outputTokens];
  const cells = tokens.map((count) => (isUnknown(sum) ? "unknown" : grouped(count)));
  return [grouped(sum.turns), ...cells, costOf(sum)];
}

/** What a reader of these figures has to know. */
export function caveatsOf({
  unknownTurns,
  unpricedModels,
  missing,
}: UsageSum & Pick<UsageReport, "missing">): string[] {
  const caveats = ["Input includes the cache. Costs are estimates at API prices, not a bill."];
  if (unpricedModels.length > 0) {
    const models = unpricedModels.join(", ");
    caveats.push(`Costs leave out ${models}: there is no price. Add "prices" to agents.json.`);
  }
  if (unknownTurns > 0)
    caveats.push(`The sums leave out ${counted(unknownTurns, "turn")} with no record of tokens.`);
  return [...caveats, ...absencesOf({ missing })];
}

export function absencesOf({ missing = [] }: Pick<UsageReport, "missing">): string[] {
  return missing.map(({ machine, problem }) => `The sums leave out ${machine}. ${problem}`);
}
