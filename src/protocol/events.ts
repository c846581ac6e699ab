import * as z from "zod";
import { ActionName } from "./actions.js";
import { Attention } from "./attention.js";
import { ChangesSummary } from "./changes.js";
import { RemoteStatuses } from "./remotes.js";
import { AgentStatus, InputStatus, TerminalSettings } from "./state.js";
import { Card, TaskSummary } from "./tasks.js";
import { Turn } from "./turns.js";

const empty = z.object({});

/** Payloads on the `events` socket, by topic. */
export const eventTopics = {
  "agent.switched": z.object({ from: z.string(), to: z.string() }),
  "agent.changed": AgentStatus,
  "agents.changed": z
    .object({ agents: z.array(AgentStatus) })
    .describe("agents.json was saved, or an instance came or went."),
  "attention.changed": z.object({ attention: Attention }),
  "workspaces.changed": z.object({ folders: z.array(z.string()) }),
  "remotes.changed": z.object({ remotes: RemoteStatuses }),
  "frontEnd.moved": z
    .object({ name: z.string(), to: z.string() })
    .describe(
      "The front end of that name is to show the agents of the workspace `to`, where it may be already.",
    ),
  "gestures.changed": empty.describe("gestures.json was saved, and is in force."),
  "config.problems": z.object({ problems: z.array(z.string()) }),
  "run.finished": z.object({
    command: z.array(z.string()),
    code: z.int().nullable(),
    timedOut: z.boolean(),
    output: z.string(),
    truncated: z.boolean(),
    runId: z.string().optional(),
  }),
  "run.failed": z
    .object({
      runId: z.string(),
      command: z.array(z.string()),
      reason: z.string().describe("Its exit code, signal or time-out, in words."),
      lastOutput: z.string().describe("Its last few lines, as plain text."),
    })
    .describe("A `run` command did not succeed. It comes before that command's `run.finished`."),
  "storage.changed": z.object({ problem: z.string().nullable() }),
  "input.changed": InputStatus,
  "gesture.handled": z.object({
    gesture: z.string(),
    action: ActionName.nullable(),
    outcome: z.enum(["done", "unbound", "unfocused", "cooldown", "paused", "cancelled", "refused"]),
    message: z.string(),
    undoable: z.boolean().optional().describe("The action `undo` would now reverse it."),
    runId: z.string().optional().describe("It started this command, which may yet fail."),
  }),
  "panel.submit": empty.describe("A prompt was submitted."),
  "panel.menu": z.object({ open: z.boolean() }),
  "panel.sidebar": z.object({ open: z.boolean() }),
  "panes.changed": z.object({ panes: z.array(z.string()) }),
  "terminal.changed": TerminalSettings,
  "pins.changed": empty.describe("A pin was added or removed."),
  "selection.asked": z
    .object({ id: z.string() })
    .describe("The front end with that selection is to ask how the agent should change it."),
  "draft.changed": z.object({ text: z.string() }),
  "turn.changed": Turn,
  "changes.changed": ChangesSummary.describe(
    "A turn has ended, or some of its changes were accepted, reverted or restored.",
  ),
  "trace.changed": z
    .object({ turnId: z.string() })
    .describe("A model request of this turn has begun or ended."),
  "card.changed": Card,
  "task.changed": TaskSummary,
  "task.deleted": z.object({ taskId: z.string() }),
  "usage.changed": empty.describe("An agent has used more tokens, or the prices have changed."),
  "session.deleted": empty.describe("The turns of the session in `sessionId` are gone."),
  "session.clear": empty.describe("The session in `sessionId` was left for a new one."),
  "reply.copy": empty.describe("The last reply is on the clipboard."),
};

export const EventScope = z.object({
  workspace: z.string().optional(),
  agentId: z.string().optional(),
  sessionId: z.string().optional(),
});
export type EventScope = z.infer<typeof EventScope>;

export type EventTopic = keyof typeof eventTopics;
export type EventPayload<T extends EventTopic> = z.infer<(typeof eventTopics)[T]>;
export type ServiceEvent = {
  [T in EventTopic]: EventScope & {
    topic: T;
    epoch: string;
    seq: number;
    time: number;
    payload: EventPayload<T>;
  };
}[EventTopic];

export type Publish = <T extends EventTopic>(
  topic: T,
  payload: EventPayload<T>,
  scope?: EventScope,
) => void;
