// The input process. It runs apart from the service, so that a crash in a hook costs no agent and
// a busy service delays no gesture.
import { Recognizer } from "../../bindings/recognizer.js";
import { createRecognizer } from "../gestures/recognizer.js";
import { applyDisplay } from "../platform/display.js";
import { toFailure } from "../protocol/errors.js";
import { Publisher } from "../transport/publisher.js";
import { chooseBackend } from "./choose-backend.js";
import { HookKeeper } from "./hook-keeper.js";
import type { Call, InputCalls, Report } from "./messages.js";
import { StrokeFeed } from "./stroke-feed.js";

const publisher = new Publisher();
const feed = new StrokeFeed(publisher, { recognizer: new Recognizer(), minLengthPx: 0 });

function report(message: Report): void {
  if (process.connected) process.send?.(message);
}

const keeper = new HookKeeper(
  (event) => {
    if (event.type !== "stroke" && event.type !== "short") return;
    feed.announce({
      match: event.type === "stroke" ? event : null,
      points: event.points,
      source: "hook",
    });
  },
  (status) => report({ type: "status", status }),
);

const calls: InputCalls = {
  bind: (endpoint) => publisher.bind(endpoint),
  joined: (marker) => publisher.joined(marker),
  configure({ config, display }) {
    applyDisplay(process.env, display);
    const recognizer = createRecognizer(config);
    feed.judging = { recognizer, minLengthPx: config.minLengthPx };
    const choice = chooseBackend(config.backend, display, process.platform);
    return keeper.apply({ choice, settings: config, recognizer });
  },
  submit: (points, workspace) => feed.submit(points, workspace),
  setRecording(on) {
    feed.recording = on;
  },
  recent: () => feed.recent(),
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
