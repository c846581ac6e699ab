import type { Turn } from "./turns.js";

/** The turn ended before its prompt reached the agent, and not because it was withdrawn. */
export function isUnsent({ status, message }: Turn): boolean {
  return status !== "cancelled" && (message?.startsWith("not sent: ") ?? false);
}

/** Why a prompt waits while there may be text on the agent's own input line. */
export const userIsTyping = "the user has typed something there and not sent it";
