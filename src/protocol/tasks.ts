import * as z from "zod";
import { Evidence } from "./turns.js";

export const TaskStatus = z.enum([
  "running",
  "done",
  "failed",
  "cancelled",
  "interrupted",
  "max_turns_exceeded",
]);
export type TaskStatus = z.infer<typeof TaskStatus>;

export const Hop = z.object({
  agent: z.string(),
  instruction: z.string().nullish().describe("Goes before the text that is passed on."),
});
export type Hop = z.infer<typeof Hop>;

/** One hop of a task: a prompt from someone to an agent, and what came of it. */
export const Card = z.object({
  id: z.string().describe("Also the id of its turn."),
  taskId: z.string(),
  parentId: z.string().nullable().describe("The card whose turn this one came from."),
  workspace: z.string(),
  from: z.string().describe("An agent's id, `user`, or the name that an outside sender gave."),
  to: z.string().describe("An agent's id. That of another machine's is `AGENT@MACHINE:FOLDER`."),
  turn: z.int().describe("Its place in the chain, from 1. The service counts it."),
  maxTurns: z.int(),
  status: TaskStatus,
  title: z.string(),
  prompt: z.string(),
  reply: z.string().nullable(),
  evidence: Evidence.nullable(),
  message: z.string().nullable().describe("What it waits for, or why it did not succeed."),
  hopsLeft: z.array(Hop).describe("Where a relay goes next."),
  continuedAs: z.string().nullable().describe("The card that the user sent in its place."),
  createdAt: z.number(),
  endedAt: z.number().nullable(),
});
export type Card = z.infer<typeof Card>;

export const TaskSummary = z.object({
  taskId: z.string(),
  workspace: z.string(),
  title: z.string(),
  from: z.string(),
  status: TaskStatus,
  reply: z.string().nullable().describe("The last reply."),
  message: z.string().nullable(),
  overBudget: z
    .boolean()
    .optional()
    .describe("With `max_turns_exceeded`: it was its budget that stopped it."),
  turns: z.int().describe("The length of its longest chain of sent prompts."),
  createdAt: z.number(),
});
export type TaskSummary = z.infer<typeof TaskSummary>;

export const Task = TaskSummary.extend({ cards: z.array(Card) });
export type Task = z.infer<typeof Task>;
