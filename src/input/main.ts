// The input process. It runs apart from the service, so that a crash in a hook costs no agent and
// a busy service delays no gesture.
import { Recognizer } from "../../bindings/recognizer.js";
import { applyDisplay } from "../platform/display.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import type { GesturePayload, GestureTopic, Match, StrokeSource } from "../protocol/gestures.js";
import { pack, pathLength } from "../protocol/strokes.js";
import { Publisher } from "../transport/publisher.js";
import { chooseBackend } from "./choose-backend.js";
import { HookKeeper } from "./hook-keeper.js";
import type { Call, InputCalls, Report } from "./messages.js";

const noMatch: Match = { name: null, nearest: null, score: 0 };
const publisher = new Publisher();
let recognizer = new Recognizer();
let minLengthPx = 0;

function report(message: Report): void {
  if (process.connected) process.send?.(message);
}

function publish<T extends GestureTopic>(topic: T, payload: GesturePayload<T>): void {
  publisher.publish(topic, { payload });
}

function announce(match: Match | null, source: StrokeSource, workspace: string | null): void {
  const { name, nearest, score } = match ?? noMatch;
  if (name) publish("gesture.recognized", { name, score, source, workspace });
  else
    publish("gesture.rejected", {
      reason: match ? "no-match" : "too-short",
      nearest,
      score,
      source,
    });
}

const keeper = new HookKeeper(
  (event) => announce(event.type === "stroke" ? event : null, "hook", null),
  (status) => report({ type: "status", status }),
);

const calls: InputCalls = {
  bind: (endpoint) => publisher.bind(endpoint),
  joined: (marker) => publisher.joined(marker),
  configure(config, display) {
    applyDisplay(process.env, display);
    recognizer = new Recognizer(config);
    minLengthPx = config.minLengthPx;
    const choice = chooseBackend(config.backend, display, process.platform);
    return keeper.apply({ choice, settings: config, recognizer });
  },
  submit(points, workspace) {
    let match: Match;
    try {
      match = recognizer.recognize(pack(points));
    } catch (error) {
      throw new FlickmuxError("invalid_stroke", toFailure(error).message);
    }
    const long = pathLength(points) >= minLengthPx;
    announce(long ? match : null, "submitted", workspace);
    return long ? match : noMatch;
  },
};

process.on("message", async ({ id, name, args }: Call) => {
  try {
    report({ type: "result", id, value: await Reflect.apply(calls[name], calls, args) });
  } catch (error) {
    report({ type: "failure", id, failure: toFailure(error) });
  }
});

function exit(): void {
  keeper.close();
  publisher.close();
  process.exit();
}

// The channel closes however the service ends, `kill -9` included.
process.on("disconnect", exit).on("SIGTERM", exit);
