import * as z from "zod";
import type { Profile } from "../agents/kinds/profile.js";
import { profiles } from "../agents/kinds/profiles.js";
import { codingKinds } from "../protocol/kinds.js";
import { budgetFields } from "../protocol/usage.js";

const Route = z
  .strictObject({
    agents: z
      .array(z.string())
      .min(1)
      .describe("The first of these that is there takes the prompt."),
    keywords: z.array(z.string().min(1)).min(1).optional(),
    minChars: z.int().min(1).optional().describe("Only for a prompt of at least this length."),
    maxChars: z.int().min(1).optional().describe("Only for a prompt of at most this length."),
  })
  .refine(
    ({ keywords, minChars, maxChars }) => keywords ?? minChars ?? maxChars,
    'a rule needs "keywords", "minChars" or "maxChars"',
  )
  .refine(
    ({ minChars = 0, maxChars = minChars }) => minChars <= maxChars,
    '"minChars" is more than "maxChars", so no prompt fits',
  );
export type Route = z.infer<typeof Route>;

const goodAt = (work: Profile["goodAt"]): string[] =>
  codingKinds.filter((kind) => profiles[kind].goodAt === work);

const defaultRoutes: Route[] = [
  {
    agents: goodAt("reviewing"),
    keywords: ["refactor", "review", "audit", "clean up", "simplify", "重构", "审查", "评审"],
  },
  {
    agents: goodAt("planning"),
    keywords: ["plan", "design", "roadmap", "break down", "计划", "规划", "设计"],
  },
  {
    agents: goodAt("writing"),
    keywords: ["write", "implement", "add", "build", "create", "fix", "写", "实现", "修复"],
  },
];

/** The part of agents.json that is about agents handing work to each other. */
export const delegationFields = {
  maxTurns: z.int().min(1).max(1000).default(5).describe("The longest chain of delegated turns."),
  maxSiblings: z
    .int()
    .min(1)
    .max(1000)
    .default(20)
    .describe("The parts that one turn may hand out."),
  budget: z
    .strictObject(budgetFields)
    .default({})
    .describe("What a task may use before it stops for you. Default: no limit."),
  routes: z.array(Route).default(defaultRoutes).describe("How `ask auto` picks an agent."),
  mailbox: z
    .string()
    .min(1)
    .optional()
    .describe("A shared folder for cards. Off unless it is given."),
};

export type Delegation = z.infer<z.ZodObject<typeof delegationFields>>;
