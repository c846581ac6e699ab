import type { UsageSum } from "../protocol/usage.js";

/** What several sets of turns used together. */
export function addUp(sums: UsageSum[]): UsageSum {
  const total = (field: Exclude<keyof UsageSum, "models" | "unpricedModels">): number =>
    sums.reduce((sum, one) => sum + (one[field] ?? 0), 0);
  const union = (field: "models" | "unpricedModels"): string[] =>
    [...new Set(sums.flatMap((one) => one[field]))].sort();
  const hasCost = sums.some(({ estimatedCostUsd }) => estimatedCostUsd !== null);
  return {
    turns: total("turns"),
    unknownTurns: total("unknownTurns"),
    inputTokens: total("inputTokens"),
    cacheReadTokens: total("cacheReadTokens"),
    cacheWriteTokens: total("cacheWriteTokens"),
    outputTokens: total("outputTokens"),
    estimatedCostUsd: hasCost ? Number(total("estimatedCostUsd").toPrecision(12)) : null,
    models: union("models"),
    unpricedModels: union("unpricedModels"),
  };
}

export const unknownTurn: UsageSum = { ...addUp([]), turns: 1, unknownTurns: 1 };

export function largerFirst(one: UsageSum, other: UsageSum): number {
  return (
    (other.estimatedCostUsd ?? 0) - (one.estimatedCostUsd ?? 0) ||
    other.inputTokens - one.inputTokens
  );
}
