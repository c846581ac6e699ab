import * as z from "zod";
import { actionWith } from "../actions.js";
import { eventTopics } from "../events.js";
import { Match, Points, RecentStroke } from "../gestures.js";
import { StrokeTrial } from "../library.js";
import { libraryMethods } from "./library.js";
import { empty, request } from "./request.js";

const on = z.string().nullish().describe("The agent to act on in place of the active one.");

export const gestureMethods = {
  "action.run": {
    summary: "Runs an action at once.",
    request: actionWith(request({ on }).shape),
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
