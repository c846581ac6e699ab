import type { Workspaces } from "../agents/workspaces.js";
import type { Binding } from "../config/gestures.js";
import type { EventPayload, Publish } from "../protocol/events.js";
import type { GesturePayload } from "../protocol/gestures.js";
import { actions } from "./actions.js";

type Outcome = Omit<EventPayload<"gesture.handled">, "gesture">;

/** Runs the action that a gesture is bound to, and reports what became of it. */
export class Dispatcher {
  constructor(
    public bindings: Map<string, Binding>,
    private readonly workspaces: Workspaces,
    private readonly publish: Publish,
  ) {}

  dispatch(gesture: GesturePayload<"gesture.recognized">): void {
    const workspace = this.workspaces.find(gesture.workspace);
    const binding = this.bindings.get(gesture.name);
    const { focus } = this.workspaces;
    let outcome: Outcome;
    if (!binding) {
      outcome = { action: null, outcome: "unbound", message: "not bound" };
    } else if (binding.focus && focus !== "input" && focus !== binding.focus) {
      outcome = { action: binding.action, outcome: "unfocused", message: "only in a front end" };
    } else {
      const message = actions[binding.action]({ workspace, publish: this.publish });
      outcome = { action: binding.action, outcome: "done", message };
    }
    this.publish("gesture.handled", { gesture: gesture.name, ...outcome }, workspace.scope());
  }
}
