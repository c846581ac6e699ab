// The input process. It runs apart from the service, so that a crash in a hook costs no agent and
// a busy service delays no gesture. Its one argument is the endpoint to publish on.
import { createBirpc } from "birpc";
import { commandWindow, focusedWindow, readText, windowsMatching } from "../../bindings/desktop.js";
import { act } from "../desktop/act.js";
import { addressFor, chooseDesktop } from "../desktop/choose-desktop.js";
import type { Desktop } from "../desktop/desktops.js";
import { describeLacks } from "../desktop/needs.js";
import { pasteInto } from "../desktop/paste.js";
import { reach } from "../desktop/reach.js";
import { createRecognizer, toSample, tryStroke } from "../gestures/recognizer.js";
import { review } from "../gestures/review.js";
import { applyDisplay } from "../platform/display.js";
import { compactWhenQuiet } from "../platform/memory.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import { Publisher } from "../transport/publisher.js";
import { lacksOf } from "./backends.js";
import { chooseBackend } from "./choose-backend.js";
import { Confirmation } from "./confirmation.js";
import { Courier } from "./courier.js";
import { Feedback } from "./feedback.js";
import type { InputCalls, InputMode, Notice } from "./messages.js";
import { MouseHookKeeper } from "./mouse-hook-keeper.js";
import { mouseHookSettings } from "./mouse-hook-settings.js";
import { Reflexes } from "./reflexes.js";
import { RequestHint } from "./request-hint.js";
import { type Neighbours, StrokeFeed } from "./stroke-feed.js";

const noteActivity = compactWhenQuiet();
const publisher = new Publisher();
const bound = publisher.bind(process.argv[2] ?? "", process.env.FLICKMUX_SECRET_KEY);
const feedback = new Feedback();
let mode: InputMode = { paused: false, recording: false, focus: "none" };
let feed: StrokeFeed | null = null;
let desktop: Desktop | null = null;
let askAgain: NodeJS.Timeout | undefined;
const askAgainMs = 4000;

function report(message: Notice): void {
  if (process.connected) process.send?.(message);
}

function configured(): StrokeFeed {
  if (feed) return feed;
  throw new FlickmuxError("input_unavailable", "The input process is still starting. Try again.");
}

const keeper = new MouseHookKeeper(
  (event) => {
    if (event.type === "panic") report(event);
    else configured().receive(event);
    noteActivity();
  },
  (status) => {
    feedback.onDesktop = status.backend !== "none";
    feedback.useDisplay(feedback.onDesktop ? addressFor(desktop, "overlay") : null);
    report({ type: "status", status });
  },
);

const reflexes = new Reflexes();
const confirmation = new Confirmation((serial, ms) => keeper.confirmWithin(serial, ms));
const requestHint = new RequestHint(feedback, () => report({ type: "question" }));
const neighbours: Neighbours = {
  publisher,
  feedback,
  reflexes,
  confirmation,
  requestHint,
  courier: new Courier((notice) => report(notice)),
};

const calls: InputCalls = {
  ping() {},
  bound: () => bound,
  joined: (marker) => bound.then(() => publisher.joined(marker)),
  configure(config, display) {
    applyDisplay(process.env, display);
    const judging = { config, recognizer: createRecognizer(config) };
    feed ??= new StrokeFeed(neighbours, judging, mode);
    feed.judging = judging;
    feedback.settings = config;
    const { backend, reason } = chooseBackend(config.backend, display, process.platform);
    desktop = chooseDesktop(backend, display, process.platform);
    reflexes.desktop = desktop;
    clearTimeout(askAgain);
    if (desktop?.unanswered) askAgain = setTimeout(calls.configure, askAgainMs, config, display);
    const lacks = backend === "none" ? [] : describeLacks(lacksOf(backend, desktop), config);
    const settings = mouseHookSettings(config);
    confirmation.longestMs = settings.confirmMs;
    return keeper.apply({
      choice: { backend, reason, lacks, ...(desktop && { desktop: desktop.name }) },
      settings,
      recognizer: judging.recognizer,
      desktop: addressFor(desktop, "windows") ?? addressFor(desktop, "overlay"),
    });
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
  sample: (points) => toSample(configured().judging.config, points),
  review: (...args) => review(configured().judging.config, ...args),
  recent: () => configured().recent(),
  showOutcome: (text, good) => feedback.showOutcome(text, good),
  showQuestion: (question) => requestHint.offer(question),
  act: (binding, scene) => act(desktop, binding, scene),
  raise: (id) => reach(desktop, "manage", (address) => commandWindow(address, id, "raise")),
  focusedWindow: () => reach(desktop, "windows", focusedWindow),
  windowsMatching: (rule) => reach(desktop, "manage", (address) => windowsMatching(address, rule)),
  readText: (source) => reach(desktop, source, (address) => readText(address, source)),
  pasteInto: (rule, text) => reach(desktop, "paste", (address) => pasteInto(address, rule, text)),
};

createBirpc(calls, {
  on: (receive) => void process.on("message", receive),
  post: report,
  // The channel would keep an error's message and drop its code.
  resolver:
    (_, call) =>
    async (...args) => {
      try {
        return await call(...args);
      } catch (error) {
        throw toFailure(error);
      }
    },
});

function exit(): void {
  keeper.close();
  feedback.useDisplay(null);
  publisher.close();
  process.exit();
}

// The channel closes however the service ends, `kill -9` included.
process.on("disconnect", exit).on("SIGTERM", exit);
