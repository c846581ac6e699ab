// The input process. It runs apart from the service, so that a crash in a hook costs no agent and
// a busy service delays no gesture. Its one argument is the endpoint to publish on.
import { sendKeys } from "../../bindings/keyboard.js";
import { pasteInto } from "../../bindings/paste.js";
import { createRecognizer, toSample, tryStroke } from "../gestures/recognizer.js";
import { lookAlike, oddSample } from "../gestures/review.js";
import { applyDisplay } from "../platform/display.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import { parseShortcuts } from "../protocol/shortcuts.js";
import type { Feature } from "../protocol/state.js";
import { Publisher } from "../transport/publisher.js";
import { backends } from "./backends.js";
import { chooseBackend } from "./choose-backend.js";
import { lackedBy, refusal } from "./features.js";
import { Feedback } from "./feedback.js";
import { HookKeeper } from "./hook-keeper.js";
import { hookSettings } from "./hook-settings.js";
import type { Call, HookChoice, InputCalls, InputMode, Report } from "./messages.js";
import { StrokeFeed } from "./stroke-feed.js";

const publisher = new Publisher();
const bound = publisher.bind(process.argv[2] ?? "", process.env.FLICKMUX_SECRET_KEY);
const feedback = new Feedback();
let mode: InputMode = { paused: false, recording: false, focus: "none" };
let feed: StrokeFeed | null = null;
let hook: HookChoice = { backend: "none", reason: "starting" };

function report(message: Report): void {
  if (process.connected) process.send?.(message);
}

function configured(): StrokeFeed {
  if (feed) return feed;
  throw new FlickmuxError("input_unavailable", "The input process is still starting. Try again.");
}

/** Where the back end does this, or null if it cannot. */
function displayFor(feature: Feature): string | null {
  if (hook.backend === "none") return null;
  const { features, display } = backends[hook.backend];
  return features.includes(feature) ? (display?.() ?? "") : null;
}

async function typeWith(feature: Feature, type: (display: string) => Promise<void>): Promise<void> {
  try {
    const display = displayFor(feature);
    if (display === null) throw new Error(refusal(hook, feature));
    await type(display);
  } catch (error) {
    throw new FlickmuxError("refused", toFailure(error).message);
  }
}

const keeper = new HookKeeper(
  (event) => (event.type === "panic" ? report(event) : configured().receive(event)),
  (status) => {
    hook = status;
    feedback.onDesktop = status.backend !== "none";
    feedback.useDisplay(displayFor("overlay"));
    report({ type: "status", status });
  },
);

const calls: InputCalls = {
  ping() {},
  joined: (marker) => bound.then(() => publisher.joined(marker)),
  configure(config, display) {
    applyDisplay(process.env, display);
    const judging = { config, recognizer: createRecognizer(config) };
    feed ??= new StrokeFeed(publisher, feedback, judging, mode);
    feed.judging = judging;
    feedback.settings = config;
    const { backend, reason } = chooseBackend(config.backend, display, process.platform);
    const lacks = backend === "none" ? [] : lackedBy(backends[backend].features, config);
    const choice = { backend, reason, lacks };
    return keeper.apply({ choice, settings: hookSettings(config), recognizer: judging.recognizer });
  },
  setMode(next) {
    if (next.paused !== mode.paused)
      feedback.showOutcome(next.paused ? "paused" : "resumed", !next.paused);
    mode = next;
    if (feed) feed.mode = mode;
    keeper.setMode(mode);
  },
  submit: (points, workspace) => configured().submit(points, workspace),
  try(points) {
    const { recognizer, config } = configured().judging;
    return tryStroke(recognizer, config.minLengthPx, points);
  },
  review(name, strokes) {
    const { config } = configured().judging;
    const samples = strokes.map((points) => toSample(config, points));
    return {
      samples,
      lookAlike: lookAlike(config, name, samples),
      odd: oddSample(config, samples),
    };
  },
  recent: () => configured().recent(),
  showOutcome: (text, good) => feedback.showOutcome(text, good),
  sendKeys: (keys, windowId) =>
    typeWith("keys", (display) => sendKeys(display, parseShortcuts(keys), windowId)),
  pasteInto: (rule, text) => typeWith("paste", (display) => pasteInto(display, rule, text)),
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
  feedback.useDisplay(null);
  publisher.close();
  process.exit();
}

// The channel closes however the service ends, `kill -9` included.
process.on("disconnect", exit).on("SIGTERM", exit);
