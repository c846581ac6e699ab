import * as z from "zod";
import { actionWith } from "./actions.js";
import { eventTopics, type ServiceEvent } from "./events.js";
import { RequestId } from "./frames.js";
import { Match, Points, RecentStroke } from "./gestures.js";
import { limits } from "./limits.js";
import { AgentStatus, InputStatus, State } from "./state.js";
import { Card, Hop, Task, TaskSummary } from "./tasks.js";
import { AskResult, SearchHit, Session, SessionSummary, Turn } from "./turns.js";

export const Display = z.object({
  DISPLAY: z.string().nullish(),
  XAUTHORITY: z.string().nullish(),
  WAYLAND_DISPLAY: z.string().nullish(),
  XDG_SESSION_TYPE: z.string().nullish(),
});
export type Display = z.infer<typeof Display>;

export const Focus = z
  .enum(["none", "window", "input"])
  .describe("`input`: the front end has focus and typing would go to the agent's prompt.");
export type Focus = z.infer<typeof Focus>;

const empty = z.object({});
const sessionId = z.string().min(4).describe("A session's id, or the start of it.");
const all = z.boolean().nullish().describe("In every workspace.");
const taskId = z.string().min(1).describe("A task's id, or the start of it.");
const seconds = z.number().positive().max(604_800).nullish();
const caller = z
  .string()
  .nullish()
  .describe("The value of FLICKMUX_CALLER, in a program that an agent runs.");
const context = z
  .array(z.string())
  .max(20)
  .nullish()
  .describe("diff, tree, file:PATH[:LINES] or screen:AGENT.");
const size = {
  cols: z.int().min(2).max(limits.terminalCols),
  rows: z.int().min(1).max(limits.terminalRows),
};

/** Every request may name a workspace; without one it means the current one. */
function request<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<Shape & { workspace: z.ZodOptional<z.ZodNullable<z.ZodString>> }> {
  return z.object({ ...shape, workspace: z.string().nullish() });
}

export const methods = {
  "state.get": { request: request({}), response: State },
  "events.since": {
    request: request({ epoch: z.string(), seq: z.int().min(0) }),
    response: z.union([
      z.object({ events: z.array(z.custom<ServiceEvent>()) }),
      z.object({ snapshot: State }),
    ]),
  },
  "subscription.wait": {
    request: request({ socket: z.enum(["events", "gestures"]), marker: z.string() }),
    response: empty,
  },
  "service.stop": { request: request({}), response: empty },
  "display.offer": { request: request({ display: Display }), response: InputStatus },
  "input.pause": { request: request({ paused: z.boolean() }), response: InputStatus },
  "focus.set": { request: request({ focus: Focus }), response: empty },

  "agent.switch": { request: request({ agent: z.string() }), response: AgentStatus },
  "agent.ask": {
    request: request({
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
      waitOnDialog: z.boolean().nullish(),
    }),
    response: AskResult,
  },
  "agent.route": {
    request: request({ prompt: z.string(), caller }),
    response: z.object({ agent: z.string(), rule: z.string() }),
  },
  "task.start": {
    request: request({
      hops: z
        .tuple([Hop], Hop)
        .refine((hops) => hops.length <= limits.hops, `at most ${limits.hops} hops`),
      prompt: z.string(),
      title: z.string().nullish(),
      with: context,
      maxTurns: z.int().min(1).max(limits.hops).nullish(),
      timeoutSeconds: seconds,
      from: z
        .string()
        .max(100)
        .nullish()
        .describe("An outside sender's name. It reaches only delegable agents."),
      waits: z.boolean().nullish().describe("The calling agent will wait for the result."),
      caller,
    }),
    response: Card,
  },
  "task.wait": {
    request: request({
      task: taskId,
      card: z.string().nullish().describe("Wait only for this card."),
      timeoutSeconds: z.number().min(0).max(604_800).nullish(),
    }),
    response: Task,
  },
  "task.get": {
    request: request({ task: taskId }),
    response: z.object({ task: Task, turns: z.array(Turn) }),
  },
  "task.list": {
    request: request({ limit: z.int().min(1).max(10_000).nullish(), all }),
    response: z.object({ tasks: z.array(TaskSummary) }),
  },
  "task.cancel": { request: request({ task: taskId }), response: Task },
  "task.continue": {
    request: request({
      task: taskId,
      moreTurns: z.int().min(1).max(limits.hops).nullish(),
      caller,
    }),
    response: Task,
  },
  "turn.withdraw": {
    request: request({ agent: z.string(), turnId: z.string() }),
    response: z.object({ withdrawn: z.boolean() }),
  },
  "agent.restart": {
    request: request({ agent: z.string(), fresh: z.boolean().nullish() }),
    response: AgentStatus,
  },
  "agent.reset": {
    request: request({ agent: z.string() }),
    response: z.object({ backup: z.string() }),
  },
  "draft.set": {
    request: request({ agent: z.string(), text: z.string().max(limits.promptBytes) }),
    response: empty,
  },
  "session.resume": { request: request({ session: sessionId }), response: AgentStatus },
  "history.list": {
    request: request({ agent: z.string().nullish(), all }),
    response: z.object({ sessions: z.array(SessionSummary) }),
  },
  "history.get": {
    request: request({ session: sessionId }),
    response: z.object({ session: Session, turns: z.array(Turn) }),
  },
  "history.search": {
    request: request({
      text: z
        .string()
        .min(1)
        .max(1000)
        .regex(/^[^\0]*$/),
      limit: z.int().min(1).max(1000).nullish(),
      all,
    }),
    response: z.object({ hits: z.array(SearchHit) }),
  },
  "history.delete": { request: request({ session: sessionId }), response: empty },

  "action.run": {
    request: actionWith(request({}).shape),
    response: z.object({ message: z.string() }),
  },
  "stroke.submit": { request: request({ points: Points }), response: Match },
  "strokes.recent": {
    request: request({}),
    response: z.object({
      strokes: z.array(RecentStroke.extend({ handled: eventTopics["gesture.handled"].nullable() })),
    }),
  },
  "recording.set": { request: request({ on: z.boolean() }), response: empty },
  "config.reload": { request: request({}), response: empty },

  "terminal.open": { request: request(size), response: empty },
  "terminal.resize": { request: request({ stream: RequestId, ...size }), response: empty },
  "terminal.credit": {
    request: request({ stream: RequestId, bytes: z.int().min(0) }),
    response: empty,
  },
  "terminal.close": { request: request({ stream: RequestId }), response: empty },
  "terminal.write": {
    request: request({
      agent: z.string(),
      data: z.union([z.string(), z.instanceof<new () => Uint8Array>(Uint8Array)]),
      stream: RequestId.nullish(),
    }),
    response: empty,
  },
  "terminal.read": {
    request: request({ agent: z.string(), format: z.enum(["text", "ansi"]).default("text") }),
    response: z.object({ data: z.string(), ...size }),
  },
};

export type Method = keyof typeof methods;
export type RequestOf<M extends Method> = z.input<(typeof methods)[M]["request"]>;
export type ParsedRequestOf<M extends Method> = z.output<(typeof methods)[M]["request"]>;
export type ResponseOf<M extends Method> = z.output<(typeof methods)[M]["response"]>;
