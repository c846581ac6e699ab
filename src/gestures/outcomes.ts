import type { Binding } from "../config/gestures.js";
import { toFailure } from "../protocol/errors.js";
import type { EventPayload } from "../protocol/events.js";

export type Handled = EventPayload<"gesture.handled">;
/** What came of a gesture. */
export type Outcome = Omit<Handled, "gesture" | "action">;

export const cancelled: Outcome = { outcome: "cancelled", message: "cancelled" };
export const coolingDown: Outcome = { outcome: "cooldown", message: "cooling down" };

export function refused(error: unknown): Outcome {
  return { outcome: "refused", message: toFailure(error).message };
}

export function whyUnbound(all: Binding[]): Outcome {
  const candidates = all.filter(({ enabled }) => enabled !== false);
  if (candidates.length === 0) {
    return { outcome: "unbound", message: all.length > 0 ? "disabled" : "not bound" };
  }
  if (candidates.some(({ focus }) => focus))
    return { outcome: "unfocused", message: "only in a front end" };
  return { outcome: "unbound", message: "not bound in this application" };
}
