import type { TextSource } from "../../bindings/desktop.js";
import type { WindowRule } from "../../bindings/mouse-hook.js";
import type { Binding, GesturesConfig } from "../config/gestures.js";
import type { DesktopAction } from "../gestures/action-traits.js";
import type { Scene } from "../gestures/bindings.js";
import type { Outcome } from "../gestures/outcomes.js";
import type { Review } from "../gestures/review.js";
import type { PermissionRequest } from "../protocol/attention.js";
import type {
  GestureMessage,
  Match,
  Points,
  RecentStroke,
  Recognized,
  Window,
} from "../protocol/gestures.js";
import type { StrokeTrial } from "../protocol/library.js";
import type { Display, Focus } from "../protocol/methods.js";
import type { InputStatus } from "../protocol/state.js";

export type MouseHookChoice = Pick<InputStatus, "backend" | "reason">;
export type MouseHookStatus = MouseHookChoice &
  Pick<InputStatus, "desktop" | "lacks" | "heldButton">;

/** What changes by the minute. The service keeps it, so that it outlasts an input process. */
export interface InputMode {
  paused: boolean;
  /** Strokes are published as samples, and none is a gesture. */
  recording: boolean;
  focus: Focus;
}

/** An agent that waits for an answer, as the hint is to show it. */
export interface Question {
  workspace: string;
  agentId: string;
  /** The agent and its project, in words. */
  who: string;
  /** Absent if the question can be answered only in the agent's own terminal. */
  request?: PermissionRequest | undefined;
}

/** What the hint showed of a question by the time of the release. */
export interface Sight {
  question: Question | null;
  /** Why its request has not been seen whole, or null if it has. */
  unseen: string | null;
}

/** What the service can ask of the input process, over Node's IPC channel. A call throws a `Failure`. */
export interface InputCalls {
  ping(): void;
  /** Resolves once the `gestures` socket is bound. */
  bound(): Promise<unknown>;
  joined(marker: string): Promise<void>;
  configure(config: GesturesConfig, display: Display): Promise<void>;
  setMode(mode: InputMode): void;
  submit(points: Points, workspace: string | null): Match;
  /** Judges a stroke, and publishes nothing. */
  try(points: Points): StrokeTrial;
  /** The stroke as gestures.json stores it. */
  sample(points: Points): string;
  review(name: string, strokes: Points[], kept: string[]): Review;
  recent(): RecentStroke[];
  showOutcome(text: string, good: boolean): void;
  /** The answer to the notice `question`. */
  showQuestion(question: Question | null): void;
  /** Says what came of it. With no scene, it acts on the focused window. */
  act(binding: Binding & DesktopAction, scene?: Scene): Promise<string>;
  raise(windowId: number): Promise<void>;
  focusedWindow(): Promise<Window | null>;
  windowsMatching(rule: WindowRule): Promise<Window[]>;
  readText(source: TextSource): Promise<string>;
  pasteInto(rule: WindowRule, text: string): Promise<void>;
}

/** What came of a gesture whose action the input process performed itself. */
export interface Reflex {
  gesture: Recognized;
  binding: Binding | undefined;
  outcome: Outcome;
}

/** What the input process says unasked. The calls' own messages have no `type`. */
export type Notice =
  | { type: "status"; status: MouseHookStatus }
  | { type: "panic"; paused: boolean }
  | { type: "gesture"; message: GestureMessage; sight?: Sight | undefined }
  /** The stroke that is being drawn would answer a permission request. */
  | { type: "question" }
  | ({ type: "reflex" } & Reflex);
