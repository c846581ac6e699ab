// The requests that go back over a link, to the machine that made it.
import * as z from "zod";
import type { Method } from "../../protocol/methods.js";
import type { Allowance } from "../../protocol/remotes.js";

export const allowanceFor = {
  "agent.ask": "ask",
  "turn.start": "ask",
  "turn.wait": "ask",
  "turn.withdraw": "ask",
  "agent.send": "keys",
  "action.run": "actions",
} as const satisfies { [M in Method]?: Allowance };
export type VisitingMethod = keyof typeof allowanceFor;

export function isVisiting(method: unknown): method is VisitingMethod {
  return typeof method === "string" && Object.hasOwn(allowanceFor, method);
}

/** What goes along with each. It can narrow what is allowed, and never widen it. */
export const Origin = z.object({
  /** As typed after the colon. */
  folder: z.string(),
  /** The name of the project that the request was made in. */
  project: z.string(),
  /** `user`, or an agent's id. */
  sender: z
    .string()
    .regex(/^[\w.-]{1,60}$/)
    .catch("agent"),
  /** Of the chain that the sender's turn is in. */
  turnsLeft: z.int().min(1).nullish(),
});
export type Origin = z.infer<typeof Origin>;
