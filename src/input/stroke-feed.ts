import type { MouseHookEvent } from "../../bindings/mouse-hook.js";
import type { Recognizer } from "../../bindings/recognizer.js";
import type { GesturesConfig } from "../config/gestures.js";
import { answersRequest } from "../gestures/action-traits.js";
import { judge, sample } from "../gestures/recognizer.js";
import type {
  GestureContext,
  GestureMessage,
  GesturePayload,
  GestureTopic,
  Match,
  Points,
  RecentStroke,
} from "../protocol/gestures.js";
import { limits } from "../protocol/limits.js";
import { pack, unpack } from "../protocol/strokes.js";
import type { Publisher, Stamp } from "../transport/publisher.js";
import type { Confirmation } from "./confirmation.js";
import type { Courier } from "./courier.js";
import type { Feedback } from "./feedback.js";
import type { InputMode, Sight } from "./messages.js";
import { type Plan, planFor } from "./plan.js";
import type { Reflexes } from "./reflexes.js";
import type { RequestHint } from "./request-hint.js";

export interface Judging {
  config: GesturesConfig;
  recognizer: Recognizer;
}

/** The other parts of the input process. */
export interface Neighbours {
  publisher: Publisher;
  feedback: Feedback;
  reflexes: Reflexes;
  confirmation: Confirmation;
  requestHint: RequestHint;
  courier: Courier;
}

type Source = GesturePayload<"gesture.recognized">["source"];

interface Judged extends Judging {
  seq: number;
  time: number;
  /** Null when the stroke was too short to be matched. */
  match: Match | null;
  points: Float64Array;
}

/** Publishes what the user does with the trigger, and keeps the last few strokes to explain them. */
export class StrokeFeed {
  readonly #recent: Judged[] = [];
  /**
   * That of the stroke being drawn, whose windows and modifiers are fixed at the press. Working it
   * out again at the release would add about 5% to the time that a subscriber waits.
   */
  #plan: Plan | null = null;

  constructor(
    private readonly parts: Neighbours,
    public judging: Judging,
    public mode: InputMode,
  ) {}

  /** Each case acts and publishes before it draws: the user is not in a hurry to see it. */
  receive(event: Exclude<MouseHookEvent, { type: "lost" | "held" | "panic" }>): void {
    const { feedback, confirmation } = this.parts;
    switch (event.type) {
      case "progress":
        this.#progress(event);
        break;
      case "stroke":
        if (event.name) this.#gesture(event.name, event.score, event);
        this.#judged(event, event.points, "hook");
        this.#endStroke();
        if (!event.name && !this.mode.recording) feedback.showOutcome("not recognised", false);
        break;
      case "short":
        this.#judged(null, event.points, "hook");
        this.#endStroke();
        break;
      case "cancelled":
        this.#publish("stroke.cancelled", {});
        this.#endStroke();
        feedback.showOutcome("cancelled", false);
        break;
      case "chord":
        this.#gesture(event.name, 1, event);
        break;
      case "settled":
        if (confirmation.settle(event.cancelled)) {
          this.#tell(this.#publish("gesture.settled", { cancelled: event.cancelled }));
        }
        break;
    }
  }

  submit(points: Points, workspace: string | null): Match {
    const { recognizer, config } = this.judging;
    const { verdict, ...match } = judge(recognizer, config.minLengthPx, points);
    if (match.name && !this.mode.recording) {
      const gesture = this.#publish("gesture.recognized", {
        name: match.name,
        score: match.score,
        source: "submitted",
        cancellable: false,
        workspace,
        modifiers: [],
        window: null,
      });
      this.#tell(gesture);
    }
    const sampled = pack(sample(recognizer, points));
    this.#judged(verdict === "too-short" ? null : match, sampled, "submitted");
    return match;
  }

  /** Each is explained by the recognizer that judged it, whatever has been recorded since. */
  recent(): RecentStroke[] {
    const { epoch } = this.parts.publisher;
    return this.#recent.map(({ seq, time, match, points, recognizer, config: { minLengthPx } }) => {
      const { candidates, threshold } = recognizer.explain(points);
      const verdict = !match ? "too-short" : match.name ? "recognized" : "no-match";
      return {
        epoch,
        seq,
        time,
        points: unpack(points),
        verdict,
        candidates,
        threshold,
        minLengthPx,
      };
    });
  }

  #planFor(name: string, context: GestureContext): Plan {
    const { config } = this.judging;
    const plan = this.#plan;
    if (plan?.name === name && plan.config === config && plan.mode === this.mode) return plan;
    return planFor(name, context, config, this.mode);
  }

  #progress(event: MouseHookEvent & { type: "progress" }): void {
    const { points, first, name, score } = event;
    const { feedback, requestHint, reflexes } = this.parts;
    if (first) {
      this.#plan = null;
      requestHint.endStroke();
    }
    this.#plan = name && !this.mode.recording ? this.#planFor(name, event) : null;
    const label = this.mode.recording ? "Recording" : (this.#plan?.label ?? null);
    this.#publish("stroke.progress", { points: unpack(points), first, name, score, label });
    feedback.extend(points, first);
    requestHint.follow(this.#plan?.binding, label);
    const { hint } = requestHint;
    feedback.hint(hint?.label ?? label, hint?.sheet, first);
    reflexes.anticipate(this.#plan?.binding);
  }

  #endStroke(): void {
    this.#plan = null;
    this.parts.feedback.endStroke();
    this.parts.requestHint.endStroke();
    this.parts.reflexes.relax();
  }

  #gesture(
    name: string,
    score: number,
    event: MouseHookEvent & { type: "stroke" | "chord" },
  ): void {
    if (this.mode.recording) return;
    const { publisher, courier, confirmation, reflexes, requestHint } = this.parts;
    const plan = this.#planFor(name, event);
    const { binding, reflex, confirmMs } = plan;
    const { modifiers, window, drawnOn, serial } = event;
    const cancellable = confirmMs > 0;
    const payload: GesturePayload<"gesture.recognized"> = {
      name,
      score,
      source: "hook",
      cancellable,
      modifiers,
      window,
      drawnOn,
    };
    if (reflex) payload.direct = true;

    const confirm = (): Promise<boolean> | null => confirmation.open(serial, confirmMs, binding);
    // The keys come first, and else the subscribers.
    const acting = reflex && reflexes.perform(plan, reflex, confirm());
    const gesture = this.#publish("gesture.recognized", payload);
    if (!acting) void confirm();
    const answers = binding && event.type === "stroke" && answersRequest(binding);
    const sight = answers ? requestHint.sight(binding) : undefined;
    this.#tell(gesture, Boolean(acting) || publisher.hasSubscriber(gesture.topic), sight);
    void acting?.then((outcome) => courier.send({ type: "reflex", gesture, binding, outcome }));
  }

  #tell(message: GestureMessage, othersFirst = false, sight?: Sight): void {
    this.parts.courier.send({ type: "gesture", message, sight }, { othersFirst });
  }

  /** Publishes a stroke that made no gesture, and keeps any stroke for `recent`. */
  #judged(match: Match | null, points: Float64Array, source: Source): void {
    if (this.mode.recording) {
      this.#publish("gesture.recorded", { points: unpack(points) });
      return;
    }
    if (!match?.name) {
      this.#publish("gesture.rejected", {
        reason: match ? "no-match" : "too-short",
        nearest: match?.nearest ?? null,
        score: match?.score ?? 0,
        source,
      });
    }
    const { seq } = this.parts.publisher;
    this.#recent.push({ ...this.judging, seq, time: Date.now(), match, points });
    if (this.#recent.length > limits.recentStrokes) this.#recent.shift();
  }

  #publish<T extends GestureTopic>(
    topic: T,
    payload: GesturePayload<T>,
  ): Stamp & { topic: T; payload: GesturePayload<T> } {
    return { ...this.parts.publisher.publish(topic, { payload }), topic };
  }
}
