import { now } from "../../platform/clock.js";
import type { Ask } from "./ask.js";

const defaultTimeoutMs = 600_000;
const silenceTimeoutMs = 90_000;
/** How long a prompt of the last service waits for its caller to reconnect. */
const claimMs = 5000;

/** Calls `onTimeout` if the caller has had no answer when its time is up. */
export function watchTimeout(ask: Ask, bySilence: () => boolean, onTimeout: () => void): void {
  const { timeoutMs } = ask.terms;
  const at = (afterMs: number, act: () => void): void => {
    const timer = setTimeout(act, Math.max(0, ask.askedAt + afterMs - now()));
    void ask.result.then(() => clearTimeout(timer));
  };
  // Whether the agent has more than silence to go by is known only once it runs.
  at(timeoutMs ?? silenceTimeoutMs, () => {
    if (timeoutMs !== undefined || bySilence()) onTimeout();
    else at(defaultTimeoutMs, onTimeout);
  });
}

/** Calls `onAbandoned` if the caller of an inherited prompt does not come back for it. */
export function watchClaim(ask: Ask, onAbandoned: () => void): void {
  if (ask.unclaimed) setTimeout(() => ask.unclaimed && onAbandoned(), claimMs).unref();
}
