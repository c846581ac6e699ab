import * as z from "zod";

/** What some turns used. */
export const UsageSum = z.object({
  turns: z.int(),
  unknownTurns: z.int().describe("Those whose agent recorded no tokens. They add nothing here."),
  inputTokens: z.int().describe("All input, with what was read from and written to the cache."),
  cacheReadTokens: z.int(),
  cacheWriteTokens: z.int(),
  outputTokens: z.int().describe("With reasoning."),
  estimatedCostUsd: z
    .number()
    .nullable()
    .describe("Of the tokens that have a price, and nil if none has."),
  models: z.array(z.string()),
  unpricedModels: z.array(z.string()).describe("Those that the cost leaves out."),
});
export type UsageSum = z.infer<typeof UsageSum>;

const key = z.string();

export const UsageReport = UsageSum.extend({
  byDay: z.array(z.object({ day: key, usage: UsageSum })).describe("As 2026-12-31, latest first."),
  byWorkspace: z.array(z.object({ workspace: key, usage: UsageSum })),
  byAgent: z.array(z.object({ agentId: key, usage: UsageSum })),
  byModel: z.array(z.object({ model: key, usage: UsageSum })),
  byTask: z
    .array(z.object({ taskId: key, title: z.string().nullable(), usage: UsageSum }))
    .describe("Latest first. A task that was deleted has no title."),
  earlierTasks: z.int().describe("How many tasks are in the sums and not in `byTask`."),
  missing: z
    .array(z.object({ machine: z.string(), problem: z.string() }))
    .optional()
    .describe("The other machines that the sums leave out."),
});
export type UsageReport = z.infer<typeof UsageReport>;

export const budgetFields = {
  dollars: z.number().positive().optional().describe("Of estimated cost."),
  tokens: z.int().positive().optional().describe("Of input and output, cached input included."),
};

/** What a task may use before it stops for the user. */
export const Budget = z.object(budgetFields);
export type Budget = z.infer<typeof Budget>;
