import type { Workspaces } from "../agents/workspaces.js";
import type { GesturesConfig } from "../config/gestures.js";
import type { EventPayload, Publish } from "../protocol/events.js";
import type { GestureMessage } from "../protocol/gestures.js";
import { limits } from "../protocol/limits.js";
import { actions } from "./actions.js";

type Handled = EventPayload<"gesture.handled">;
type Recognized = Extract<GestureMessage, { topic: "gesture.recognized" }>;

/** Runs the action that a gesture is bound to, and reports what became of it. */
export class Dispatcher {
  readonly #actedAt = new Map<string, number>();
  readonly #recent: { epoch: string; seq: number; handled: Handled }[] = [];

  constructor(
    public config: GesturesConfig,
    private readonly workspaces: Workspaces,
    private readonly publish: Publish,
  ) {}

  dispatch({ epoch, seq, payload }: Recognized): void {
    const handled = { gesture: payload.name, ...this.#act(payload) };
    this.#recent.push({ epoch, seq, handled });
    if (this.#recent.length > limits.recentStrokes) this.#recent.shift();
    this.publish("gesture.handled", handled, this.workspaces.find(payload.workspace).scope());
  }

  outcomeOf(gesture: { epoch: string; seq: number }): Handled | null {
    return (
      this.#recent.find(({ epoch, seq }) => epoch === gesture.epoch && seq === gesture.seq)
        ?.handled ?? null
    );
  }

  #act({ name, workspace }: Recognized["payload"]): Omit<Handled, "gesture"> {
    const binding = this.config.bindings.get(name);
    if (!binding) return { action: null, outcome: "unbound", message: "not bound" };
    const { action } = binding;
    const { focus } = this.workspaces;
    if (binding.focus && focus !== "input" && focus !== binding.focus) {
      return { action, outcome: "unfocused", message: "only in a front end" };
    }
    const now = performance.now();
    const stepping = action === "agent.next" || action === "agent.previous";
    if (!stepping && now - (this.#actedAt.get(name) ?? -Infinity) < this.config.cooldownMs) {
      return { action, outcome: "cooldown", message: "cooling down" };
    }
    this.#actedAt.set(name, now);
    const context = { workspace: this.workspaces.find(workspace), publish: this.publish };
    return { action, outcome: "done", message: actions[action](context) };
  }
}
