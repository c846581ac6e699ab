import * as z from "zod";
import { actionWith } from "../actions.js";
import { eventTopics } from "../events.js";
import { Match, Points, RecentStroke } from "../gestures.js";
import { StrokeTrial } from "../library.js";
import { libraryMethods } from "./library.js";
import { empty, request } from "./request.js";

const on = z.string().nullish().describe("The agent to act on in place of the active one.");

const fields = z
  .partialRecord(z.enum(["selection", "clipboard", "title"]), z.string())
  .nullish()
  .describe("For a template, in place of what the service's desktop has.");

export const gestureMethods = {
  "action.run": {
    summary: "Runs an action at once.",
    request: actionWith(request({ on, fields }).shape),
    response: z.object({
      message: z.string(),
      undoId: z.string().optional().describe("Present if it can be reversed."),
    }),
  },
  "action.undo": {
    summary: "Reverses one action, whatever has been done since.",
    request: request({ undoId: z.string() }),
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
      strokes: z.array(
        RecentStroke.extend({
          handled: eventTopics["gesture.handled"].nullable(),
          output: z.string().optional().describe("What its command printed, once that has ended."),
        }),
      ),
    }),
  },
  "stroke.try": {
    summary: "Explains a stroke. Nothing is published and no action runs.",
    request: request({ points: Points }),
    response: StrokeTrial,
  },
  ...libraryMethods,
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
};
