// The input process. It runs apart from the service, so that a crash in a hook costs no agent and
// a busy service delays no gesture. Its one argument is the endpoint to publish on.
import { sendKeys } from "../../bindings/keyboard.js";
import { pasteInto } from "../../bindings/paste.js";
import { createRecognizer } from "../gestures/recognizer.js";
import { applyDisplay } from "../platform/display.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import { parseShortcuts } from "../protocol/shortcuts.js";
import { Publisher } from "../transport/publisher.js";
import { chooseBackend } from "./choose-backend.js";
import { Feedback } from "./feedback.js";
import { HookKeeper } from "./hook-keeper.js";
import { hookSettings } from "./hook-settings.js";
import type { Call, InputCalls, InputMode, Report } from "./messages.js";
import { StrokeFeed } from "./stroke-feed.js";

const publisher = new Publisher();
const bound = publisher.bind(process.argv[2] ?? "");
const feedback = new Feedback();
let mode: InputMode = { paused: false, recording: false, focus: "none" };
let feed: StrokeFeed | null = null;
/** The X display that the hook is on, if it is on one. */
let xDisplay: string | null = null;

function report(message: Report): void {
  if (process.connected) process.send?.(message);
}

function configured(): StrokeFeed {
  if (feed) return feed;
  throw new FlickmuxError("input_unavailable", "The input process is still starting. Try again.");
}

async function typeOnX(what: string, type: (display: string) => Promise<void>): Promise<void> {
  try {
    if (!xDisplay) throw new Error(`${what} needs the mouse hook to be on an X11 display.`);
    await type(xDisplay);
  } catch (error) {
    throw new FlickmuxError("refused", toFailure(error).message);
  }
}

const keeper = new HookKeeper(
  (event) => (event.type === "panic" ? report(event) : configured().receive(event)),
  (status) => {
    const onX = status.backend !== "none" && process.platform === "linux";
    xDisplay = (onX && process.env.DISPLAY) || null;
    feedback.useDisplay(xDisplay);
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
    const choice = chooseBackend(config.backend, display, process.platform);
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
  recent: () => configured().recent(),
  showOutcome: (text, good) => feedback.showOutcome(text, good),
  sendKeys: (keys, windowId) =>
    typeOnX("Sending keys", (display) => sendKeys(display, parseShortcuts(keys), windowId)),
  pasteInto: (rule, text) =>
    typeOnX("Pasting into a window", (display) => pasteInto(display, rule, text)),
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
