import * as z from "zod";
import { ActionName, actionWith } from "./actions.js";
import { eventTopics, type ServiceEvent } from "./events.js";
import { RequestId } from "./frames.js";
import { Match, Points, RecentStroke } from "./gestures.js";
import { CatalogEntry, LooseBinding, StrokeTrial } from "./library.js";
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
const strokes = z.array(Points).min(1).max(limits.samples);
const bindingKey = z.string().describe("A gesture's name. Modifiers go first: ctrl+circle.");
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
  "state.get": {
    summary: "The workspace's state, and the `seq` that it is as of.",
    request: request({}),
    response: State,
  },
  "events.since": {
    summary: "The events after `seq`, or a snapshot if they are gone.",
    request: request({ epoch: z.string(), seq: z.int().min(0) }),
    response: z.union([
      z.object({
        events: z.array(
          z.custom<ServiceEvent>().meta({ type: "object", title: "event, with its topic" }),
        ),
      }),
      z.object({ snapshot: State }),
    ]),
  },
  "subscription.wait": {
    summary: "Answers once a subscriber to `marker` has joined.",
    request: request({ socket: z.enum(["events", "gestures"]), marker: z.string() }),
    response: empty,
  },
  "service.stop": {
    summary: "Stops the service and its agents.",
    request: request({}),
    response: empty,
  },
  "display.offer": {
    summary: "Gives this desktop to a service whose hook is off.",
    request: request({ display: Display }),
    response: InputStatus,
  },
  "input.pause": {
    summary: "Pauses or resumes gestures.",
    request: request({ paused: z.boolean() }),
    response: InputStatus,
  },
  "focus.set": {
    summary: "Reports this front end's focus, until it disconnects.",
    request: request({ focus: Focus }),
    response: empty,
  },
  "workspace.list": {
    summary: "The workspaces in use, with their agents.",
    request: request({}),
    response: z.object({
      workspaces: z.array(z.object({ folder: z.string(), agents: z.array(AgentStatus) })),
    }),
  },
  "panel.set": {
    summary: "Opens or closes the menu or the sidebar. It leaves nothing to undo.",
    request: request({ part: z.enum(["menu", "sidebar"]), open: z.boolean() }),
    response: empty,
  },

  "agent.switch": {
    summary: "Makes an agent the active one, and starts it.",
    request: request({ agent: z.string() }),
    response: AgentStatus,
  },
  "agent.ask": {
    summary: "Runs one turn, and answers with its outcome.",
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
    summary: "Answers when the task has ended, or as it stands at the timeout.",
    request: request({
      task: taskId,
      card: z.string().nullish().describe("Wait only for this card."),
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
    request: request({ task: taskId }),
    response: Task,
  },
  "task.continue": {
    summary: "Sends the prompt at which a task stopped.",
    request: request({
      task: taskId,
      moreTurns: z.int().min(1).max(limits.hops).nullish(),
      caller,
    }),
    response: Task,
  },
  "turn.queue": {
    summary: "The prompts that wait for an agent, in order.",
    request: request({ agent: z.string() }),
    response: z.object({ turns: z.array(Turn) }),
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
    summary: "Queues a prompt that outlasts this client, and clears the draft.",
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
    request: request({ session: sessionId }),
    response: z.object({ session: Session, turns: z.array(Turn) }),
  },
  "history.prompts": {
    summary: "What the user last sent an agent, latest first and with no repeats.",
    request: request({ agent: z.string() }),
    response: z.object({ prompts: z.array(z.string()) }),
  },
  "history.search": {
    summary: "Turns that contain the text.",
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
  "history.delete": {
    summary: "Deletes a session's turns.",
    request: request({ session: sessionId }),
    response: empty,
  },

  "action.run": {
    summary: "Runs an action at once.",
    request: actionWith(request({}).shape),
    response: z.object({ message: z.string() }),
  },
  "stroke.submit": {
    summary: "Recognises a stroke and acts on it, as if it had been drawn.",
    request: request({ points: Points }),
    response: Match,
  },
  "strokes.recent": {
    summary: "The last few strokes, and what became of each.",
    request: request({}),
    response: z.object({
      strokes: z.array(RecentStroke.extend({ handled: eventTopics["gesture.handled"].nullable() })),
    }),
  },
  "stroke.try": {
    summary: "Explains a stroke. Nothing is published and no action runs.",
    request: request({ points: Points }),
    response: StrokeTrial,
  },
  "gestures.list": {
    summary: "Every gesture with its picture and bindings, and the actions.",
    request: request({}),
    response: z.object({
      gestures: z.array(CatalogEntry),
      actions: z.array(z.object({ action: ActionName, label: z.string() })),
    }),
  },
  "gestures.review": {
    summary: "What might be wrong with these samples of a gesture.",
    request: request({ name: z.string(), strokes }),
    response: z.object({
      lookAlike: z.string().nullable().describe("Another gesture that these could be taken for."),
      odd: z.int().nullable().describe("The index of a stroke that is unlike the rest."),
    }),
  },
  "gestures.save": {
    summary: "Writes a recorded gesture to gestures.json.",
    request: request({
      name: z.string(),
      strokes,
      mode: z
        .enum(["create", "replace", "add"])
        .default("create")
        .describe("If the name is taken: refuse, overwrite, or add to its samples."),
    }),
    response: empty,
  },
  "gestures.remove": {
    summary: "Takes a gesture and its bindings out of gestures.json.",
    request: request({ name: z.string() }),
    response: empty,
  },
  "gestures.bind": {
    summary: "Writes a binding to gestures.json.",
    request: request({ gesture: bindingKey, binding: LooseBinding }),
    response: empty,
  },
  "gestures.unbind": {
    summary: "Takes a gesture's bindings away.",
    request: request({ gesture: bindingKey }),
    response: empty,
  },
  "recording.set": {
    summary: "While on, strokes come as `gesture.recorded` and no action fires.",
    request: request({ on: z.boolean() }),
    response: empty,
  },
  "config.reload": {
    summary: "Reads both configuration files now.",
    request: request({}),
    response: empty,
  },

  "terminal.open": {
    summary: "Streams the active agent's terminal under this request's id.",
    request: request({
      ...size,
      scrollback: z
        .int()
        .min(0)
        .max(limits.scrollbackLines)
        .nullish()
        .describe("Lines of scrollback to send with each screen, except after falling behind."),
    }),
    response: empty,
  },
  "terminal.resize": {
    summary: "Changes a stream's size, and makes it the one that counts.",
    request: request({ stream: RequestId, ...size }),
    response: empty,
  },
  "terminal.credit": {
    summary: "Lets a stream send this many more bytes.",
    request: request({ stream: RequestId, bytes: z.int().min(0) }),
    response: empty,
  },
  "terminal.close": {
    summary: "Ends a stream.",
    request: request({ stream: RequestId }),
    response: empty,
  },
  "terminal.write": {
    summary: "Sends the user's keys to an agent.",
    request: request({
      agent: z.string(),
      data: z.union([
        z.string(),
        z.instanceof<new () => Uint8Array>(Uint8Array).meta({ title: "bytes" }),
      ]),
      stream: RequestId.nullish(),
    }),
    response: empty,
  },
  "terminal.read": {
    summary: "An agent's screen with its scrollback.",
    request: request({ agent: z.string(), format: z.enum(["text", "ansi"]).default("text") }),
    response: z.object({ data: z.string(), ...size }),
  },
};

export type Method = keyof typeof methods;
export type RequestOf<M extends Method> = z.input<(typeof methods)[M]["request"]>;
export type ParsedRequestOf<M extends Method> = z.output<(typeof methods)[M]["request"]>;
export type ResponseOf<M extends Method> = z.output<(typeof methods)[M]["response"]>;
