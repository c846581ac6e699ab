import * as z from "zod";
import { limits } from "../limits.js";
import { hitsPerPage } from "../search.js";
import { AgentStatus } from "../state.js";
import { Card, Hop, Task, TaskSummary } from "../tasks.js";
import { AskResult, SearchHit, Session, SessionSummary, Turn } from "../turns.js";
import { Budget } from "../usage.js";
import { all, caller, empty, request } from "./request.js";

const sessionId = z
  .string()
  .min(4, "give at least 4 characters of its id")
  .describe("A session's id, or the start of it.");
const taskId = z.string().min(1).describe("A task's id, or the start of it.");
const seconds = z.number().positive().max(604_800).nullish();
const context = z
  .array(z.string())
  .max(20)
  .nullish()
  .describe("diff, tree, file:PATH[:LINES] or screen:AGENT.");

const asking = {
  agent: z.string(),
  prompt: z.string(),
  turnId: z
    .string()
    .min(8)
    .max(64)
    .nullish()
    .describe("To follow the turn's events. An id is used once."),
  timeoutSeconds: seconds,
  with: context,
  caller,
};

export const agentMethods = {
  "agent.switch": {
    summary: "Makes an agent the active one, and starts it.",
    request: request({ agent: z.string() }),
    response: AgentStatus,
  },
  "agent.ask": {
    summary: "Runs one turn, and answers with its outcome.",
    request: request({
      ...asking,
      waitOnDialog: z.boolean().nullish(),
      outlasts: z.boolean().nullish().describe("It stays in the queue if this client goes away."),
    }),
    response: AskResult,
  },
  "turn.start": {
    summary: "Queues a prompt that outlasts this client. `turn.wait` gives its outcome.",
    request: request(asking),
    response: Turn.pick({ status: true, message: true }).extend({
      agentId: z.string(),
      turnId: z.string(),
    }),
  },
  "agent.send": {
    summary: "Starts an agent if need be, and types text, keys and Enter into it, in that order.",
    request: request({
      agent: z.string(),
      text: z.string().max(limits.promptBytes).nullish(),
      keys: z.string().nullish().describe('Shortcuts, as in "ctrl+c up enter".'),
      enter: z.boolean().nullish(),
      caller,
    }),
    response: AgentStatus,
  },
  "agent.wait": {
    summary:
      "Answers when an agent is neither starting nor working, or as it stands at the timeout.",
    request: request({
      agent: z.string(),
      timeoutSeconds: z.number().min(0).max(604_800).nullish(),
    }),
    response: AgentStatus.extend({ queued: z.int().describe("Prompts that something holds up.") }),
  },
  "agent.interrupt": {
    summary: "Interrupts an agent's turn or, if that has yet to begin, withdraws its prompt.",
    request: request({ agent: z.string(), caller }),
    response: AgentStatus,
  },
  "handOff.drop": {
    summary: "Sends the user's next prompt to an agent without its hand-off.",
    request: request({ agent: z.string() }),
    response: empty,
  },
  "agent.route": {
    summary: "The agent that `ask auto` would pick.",
    request: request({ prompt: z.string(), caller }),
    response: z.object({ agent: z.string(), rule: z.string() }),
  },
  "task.start": {
    summary: "Delegates a prompt through one or more hops. Answers with the first card.",
    request: request({
      hops: z
        .tuple([Hop], Hop)
        .refine((hops) => hops.length <= limits.hops, `at most ${limits.hops} hops`),
      prompt: z.string(),
      title: z.string().nullish(),
      cardId: z
        .string()
        .min(8)
        .max(64)
        .nullish()
        .describe("For the first card. Sent again, as after a restart, it starts nothing more."),
      with: context,
      maxTurns: z.int().min(1).max(limits.hops).nullish(),
      budget: Budget.nullish().describe(
        "Default: that of agents.json, which an agent cannot raise.",
      ),
      timeoutSeconds: seconds,
      from: z
        .string()
        .max(100)
        .nullish()
        .describe("An outside sender's name. It reaches only delegable agents."),
      forUser: z
        .boolean()
        .nullish()
        .describe("`from` passes on the user's own relay, which reaches any agent."),
      waits: z.boolean().nullish().describe("The calling agent will wait for the result."),
      caller,
    }),
    response: Card,
  },
  "task.wait": {
    summary: "Answers when the task has ended, or as it stands at the timeout.",
    request: request({
      task: taskId,
      card: z.string().nullish().describe("Wait only for this card."),
      branch: z
        .string()
        .nullish()
        .describe("Take only this card and those that came of it for the task."),
      timeoutSeconds: z.number().min(0).max(604_800).nullish(),
    }),
    response: Task,
  },
  "task.get": {
    summary: "A task, with the turn of each card.",
    request: request({ task: taskId }),
    response: z.object({ task: Task, turns: z.array(Turn) }),
  },
  "task.list": {
    summary: "The latest tasks.",
    request: request({ limit: z.int().min(1).max(10_000).nullish(), all }),
    response: z.object({ tasks: z.array(TaskSummary) }),
  },
  "task.cancel": {
    summary: "Interrupts what is running, and sends nothing more.",
    request: request({
      task: taskId,
      card: z.string().nullish().describe("Cancel only this card, and those that came of it."),
    }),
    response: Task,
  },
  "task.delete": {
    summary: "Deletes a task that has ended. Its turns stay in their sessions.",
    request: request({ task: taskId }),
    response: empty,
  },
  "task.continue": {
    summary: "Sends the prompt at which a task stopped.",
    request: request({
      task: taskId,
      moreTurns: z.int().min(1).max(limits.hops).nullish(),
      budget: Budget.nullish().describe("From now on. Default: as much again as it had."),
      caller,
    }),
    response: Task,
  },
  "turn.queue": {
    summary: "The prompts that wait for an agent, in order.",
    request: request({ agent: z.string() }),
    response: z.object({ turns: z.array(Turn) }),
  },
  "turn.running": {
    summary: "The turns that are under way, in every workspace, each with the start of its prompt.",
    request: request({}),
    response: z.object({
      turns: z.array(
        z.object({
          workspace: z.string(),
          agentId: z.string(),
          id: z.string(),
          prompt: z.string(),
        }),
      ),
    }),
  },
  "turn.wait": {
    summary:
      "Answers as `agent.ask` would have. After a restart, a prompt that is still queued waits 5 s for this, and then goes to the draft.",
    request: request({ agent: z.string(), turnId: z.string() }),
    response: AskResult,
  },
  "turn.withdraw": {
    summary: "Takes a prompt out of the queue, if it is still there.",
    request: request({ agent: z.string(), turnId: z.string() }),
    response: z.object({ withdrawn: z.boolean() }),
  },
  "agent.restart": {
    summary: "Restarts an agent; with `fresh`, on a new session.",
    request: request({ agent: z.string(), fresh: z.boolean().nullish() }),
    response: AgentStatus,
  },
  "agent.reset": {
    summary: "Moves an agent's `configDir` to a backup.",
    request: request({ agent: z.string() }),
    response: z.object({ backup: z.string() }),
  },
  "draft.set": {
    summary: "Stores an agent's unsent text.",
    request: request({ agent: z.string(), text: z.string().max(limits.promptBytes) }),
    response: empty,
  },
  "draft.submit": {
    summary:
      "Queues a prompt that outlasts this client, and clears the draft. Unsent, it goes back there.",
    request: request({ agent: z.string(), text: z.string() }),
    response: empty,
  },
  "session.resume": {
    summary: "Goes back to a past session.",
    request: request({ session: sessionId }),
    response: AgentStatus,
  },
  "history.list": {
    summary: "Sessions, latest first.",
    request: request({ agent: z.string().nullish(), all }),
    response: z.object({ sessions: z.array(SessionSummary) }),
  },
  "history.get": {
    summary: "A session's turns.",
    request: request({
      session: sessionId,
      last: z.int().min(1).nullish().describe("Only the latest so many."),
      before: z.string().nullish().describe("Only those before the turn with this id."),
    }),
    response: z.object({
      session: Session,
      turns: z.array(Turn),
      earlier: z.int().describe("How many turns come before these."),
    }),
  },
  "history.prompts": {
    summary: "What the user last sent an agent, latest first and with no repeats.",
    request: request({ agent: z.string() }),
    response: z.object({ prompts: z.array(z.string()) }),
  },
  "history.search": {
    summary:
      "Turns that contain the text, then those that contain all its words, each latest first.",
    request: request({
      text: z
        .string()
        .min(1)
        .max(1000)
        .regex(/^[^\0]*$/),
      limit: z.int().min(1).max(hitsPerPage).nullish(),
      after: z.string().nullish().describe("Go on after the hit with this `turnId`."),
      all,
    }),
    response: z.object({ hits: z.array(SearchHit) }),
  },
  "history.delete": {
    summary: "Deletes a session's turns, and the text of the tasks that they were in.",
    request: request({ session: sessionId }),
    response: empty,
  },
};
