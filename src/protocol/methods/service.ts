import * as z from "zod";
import { Display, DisplaySource } from "../display.js";
import type { ServiceEvent } from "../events.js";
import { InputStatus, State } from "../state.js";
import { empty, request } from "./request.js";

export const Focus = z
  .enum(["none", "window", "input"])
  .describe("`input`: the front end has focus and typing would go to the agent's prompt.");
export type Focus = z.infer<typeof Focus>;

export const NodeStatus = z.object({
  startedWith: z.string(),
  inUse: z
    .string()
    .nullable()
    .describe("What hooks run with. It differs once an upgrade has removed the other."),
});
export type NodeStatus = z.infer<typeof NodeStatus>;

export const serviceMethods = {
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
  "service.get": {
    summary: "The service's own process.",
    request: request({}),
    response: z.object({
      pid: z.int(),
      script: z.string().describe("The `flickmux` command of its installation."),
      node: NodeStatus,
      host: z
        .object({ pid: z.int(), version: z.string() })
        .nullish()
        .describe("The process that holds the agents. Null while a dead one is being replaced."),
    }),
  },
  "service.stop": {
    summary: "Stops the service and its agents.",
    request: request({}),
    response: empty,
  },
  "service.restart": {
    summary: "Replaces the service and the input process. Agents keep running.",
    request: request({
      node: z.string().nullish(),
      script: z.string().nullish().describe("The next `flickmux` command. Default: the same."),
    }),
    response: empty,
  },
  "display.offer": {
    summary:
      "Gives this desktop to a service whose hook is off. With a `source`, also to one whose hook has outlived its login.",
    request: request({ display: Display, source: DisplaySource.optional() }),
    response: InputStatus,
  },
  "input.pause": {
    summary: "Pauses or resumes gestures.",
    request: request({ paused: z.boolean() }),
    response: InputStatus,
  },
  "focus.set": {
    summary: "Reports this front end's focus, until it disconnects.",
    request: request({
      focus: Focus,
      agent: z
        .string()
        .nullish()
        .describe(
          "The agent that it stays on, which gestures then act on in place of the active one.",
        ),
      name: z
        .string()
        .max(64)
        .nullish()
        .describe("A name that no other has. With one, it promises to obey `frontEnd.moved`."),
      focusedAt: z
        .number()
        .nullish()
        .describe("After a restart: when it last got the focus, if it ever did."),
      opening: z
        .boolean()
        .optional()
        .describe(
          "The user has just started it, so it is in the focused window, whatever `focus` says.",
        ),
      moved: z
        .boolean()
        .optional()
        .describe("Only its workspace is news, so the focused window may be another's."),
      windowId: z
        .int()
        .nullable()
        .optional()
        .describe(
          "Its window, for a gesture to raise; null if it has none on the service's desktop. Default: the focused one.",
        ),
    }),
    response: empty,
  },
  "panel.set": {
    summary: "Opens or closes the menu or the sidebar. It leaves nothing to undo.",
    request: request({ part: z.enum(["menu", "sidebar"]), open: z.boolean() }),
    response: empty,
  },
};
