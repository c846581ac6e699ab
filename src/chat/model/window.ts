// How many estimated tokens a request may have.
import type { Endpoint } from "../../config/model.js";
import type { Overflow } from "./failure.js";

/** Generous, since a server with less says so. */
const usualWindow = 128_000;
/** Ollama does not: it drops what is over its own default without a word. */
const ollama = { port: "11434", window: 4096 };
const mostReplyTokens = 16_000;

/** A quarter is left for the reply. */
function inputOf(window: number): number {
  return window - Math.min(window / 4, mostReplyTokens);
}

export function windowOf({ contextTokens, baseUrl }: Endpoint): number {
  return contextTokens ?? (new URL(baseUrl).port === ollama.port ? ollama.window : usualWindow);
}

export function firstBudget(endpoint: Endpoint): number {
  return inputOf(windowOf(endpoint));
}

/** After a request of `estimate` overflowed. The server's own count corrects the estimate too. */
export function budgetAfter(estimate: number, { window, sent }: Overflow): number {
  if (window && sent) return estimate * Math.min(0.9, inputOf(window) / sent);
  return Math.min(estimate * 0.6, window ? inputOf(window) : estimate);
}
