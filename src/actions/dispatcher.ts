import type { Binding, GesturesConfig } from "../config/gestures.js";
import { rollsBack } from "../gestures/action-traits.js";
import { chooseBinding, type Scene, targetOf } from "../gestures/bindings.js";
import { Cooldown } from "../gestures/cooldown.js";
import {
  cancelled,
  coolingDown,
  type Handled,
  type Outcome,
  refused,
  whyUnbound,
} from "../gestures/outcomes.js";
import type { Reflex, Sight } from "../input/messages.js";
import { notify } from "../platform/desktop.js";
import { keyOf } from "../protocol/binding-key.js";
import type { EventPayload } from "../protocol/events.js";
import type { GestureMessage, Recognized } from "../protocol/gestures.js";
import { limits } from "../protocol/limits.js";
import { describeRunFailure } from "../protocol/run-words.js";
import type { ActionContext, Surroundings } from "./action.js";
import { perform, raiseFor } from "./actions.js";
import { isStarted } from "./run.js";

/** Runs the action that a gesture is bound to, takes it back on Esc, and reports the outcome. */
export class Dispatcher {
  readonly #cooldown = new Cooldown();
  readonly #recent: { epoch: string; seq: number; handled: Handled }[] = [];
  /** Settles the one gesture that Esc can still cancel. */
  #settle: (cancelled: boolean) => void = () => {};

  constructor(
    private readonly config: () => GesturesConfig,
    private readonly surroundings: Surroundings,
  ) {}

  receive(message: GestureMessage, sight?: Sight): void {
    if (message.topic === "gesture.settled") this.#settle(message.payload.cancelled);
    if (message.topic !== "gesture.recognized") return;
    // One that was left waiting by an input process that died must not take this one's answer.
    if (message.payload.source === "hook") this.#settle = (): void => {};
    if (!message.payload.direct) this.#dispatch(message, sight).catch(console.error);
  }

  /** Reports what the input process has done by itself. */
  record({ gesture, binding, outcome }: Reflex): void {
    const { places } = this.surroundings;
    const context = { ...this.surroundings, ...places.aimAt(places.current), window: null };
    this.#report(gesture, context, binding, outcome);
  }

  outcomeOf({ epoch, seq }: { epoch: string; seq: number }): Handled | null {
    return this.#recent.findLast((one) => one.epoch === epoch && one.seq === seq)?.handled ?? null;
  }

  async #dispatch(gesture: Recognized, sight: Sight | undefined): Promise<void> {
    const { name, modifiers, cancellable, source } = gesture.payload;
    const { bindings, target, cooldownMs } = this.config();
    const { places } = this.surroundings;
    const place = places.find(gesture.payload.workspace);
    const key = keyOf(name, modifiers);
    const candidates = bindings.get(key) ?? [];
    const scene: Scene = {
      window: gesture.payload.window,
      drawnOn: gesture.payload.drawnOn,
      target,
    };
    const binding = chooseBinding(candidates, scene, this.surroundings.workspaces.focus);
    const window = binding ? targetOf(binding, scene) : null;
    const context: ActionContext = {
      ...this.surroundings,
      ...places.aimAt(place),
      confined: Boolean(gesture.payload.workspace),
      window,
      ...(source === "hook" && { scene, sight }),
    };
    const report = (outcome: Outcome): void => this.#report(gesture, context, binding, outcome);

    // If the input process dies first this never settles, and a waiting action never runs.
    const escaped =
      cancellable &&
      new Promise<boolean>((resolve) => {
        this.#settle = resolve;
      });

    if (context.input.status.paused) return report({ outcome: "paused", message: "paused" });
    if (!binding) return report(whyUnbound(candidates));
    if (!this.#cooldown.admits(key, binding, cooldownMs)) return report(coolingDown);

    const takeBack = (): void => {
      this.#cooldown.forget(key);
      report(cancelled);
    };
    try {
      if (escaped && !rollsBack(binding)) {
        if (await escaped) return takeBack();
        // What was meant for one agent must not reach another.
        if (!sight && place.subjectId !== context.seat.agentId)
          return report({ outcome: "refused", message: "the agent changed" });
      }
      const effect = await perform(context, binding);
      const done: Outcome = {
        outcome: effect.fellShort ? "refused" : "done",
        message: effect.message,
        undoable: Boolean(effect.undo),
      };
      report(isStarted(effect) ? { ...done, runId: effect.runId } : done);
      if (binding.raise ?? effect.bringsUp !== undefined) raiseFor(context, effect);
      if (isStarted(effect))
        void effect.failed.then((failure) => this.#reportLate(gesture, context, failure));
      if (effect.undo && (await escaped)) {
        await context.undo.reverse(effect);
        takeBack();
      }
    } catch (error) {
      report(refused(error));
    }
  }

  #report(
    { epoch, seq, payload }: Recognized,
    context: ActionContext,
    binding: Binding | undefined,
    outcome: Outcome,
  ): void {
    const gesture = keyOf(payload.name, payload.modifiers);
    const handled = { gesture, action: binding?.action ?? null, ...outcome };
    const { folder: workspace, activeId: agentId } = context.place;
    context.publish("gesture.handled", handled, { workspace, agentId });
    this.#recent.push({ epoch, seq, handled });
    // Chords are handled too, and must not push out the outcomes of the strokes that are kept.
    if (this.#recent.length > 10 * limits.recentStrokes) this.#recent.shift();

    // People double-click everywhere without meaning a gesture.
    const unmeant = payload.name === "double-click" && handled.action === null;
    if (payload.source === "hook" && !unmeant) {
      context.input.showOutcome(handled.message, handled.outcome === "done");
    }
  }

  /** Front ends hear of it from `run.failed`. A hint is too brief for output, or to be sure of. */
  #reportLate(
    { payload }: Recognized,
    context: ActionContext,
    failure: EventPayload<"run.failed">,
  ): void {
    const entry = this.#recent.find(({ handled }) => handled.runId === failure.runId);
    const message = describeRunFailure(failure).replaceAll("\n", " ");
    if (entry) entry.handled = { ...entry.handled, outcome: "refused", message };
    if (payload.source === "hook") context.input.showOutcome(failure.reason, false);
    void notify(context.workspace.env, failure.reason, failure.lastOutput);
  }
}
