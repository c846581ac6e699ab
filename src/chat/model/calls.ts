import { randomUUID } from "node:crypto";
import { stepTitle } from "../../agents/kinds/step-title.js";
import { toFailure } from "../../protocol/errors.js";
import { limits } from "../../protocol/limits.js";
import type { Stage } from "../engine.js";
import type { Call } from "./completion.js";
import type { Exchange } from "./context.js";
import { cutTo } from "./cutting.js";
import type { Redact } from "./keys.js";
import { BadCall, type Offer } from "./tools/offer.js";

export interface Outcome {
  /** As it goes back to the model. */
  call: Exchange["calls"][number];
  /** `stopped`: the user said no, or it could not be done at all. */
  fate: "ran" | "malformed" | "stopped";
}

export interface Workshop {
  offers: Offer[];
  /** The tools that need no yes. */
  allow: string[];
  redact: Redact;
}

const refusal =
  "The user did not allow this, so it was not done. Do not try it again or in another way.";
const quotedTokens = 100;

/** Checks a call, asks if it must, and makes it. Only an interrupt is thrown. */
export async function make(
  call: Call,
  { offers, allow, redact }: Workshop,
  stage: Stage,
): Promise<Outcome> {
  const args = argumentsOf(call);
  // Servers repeat their own ids.
  const step = { id: randomUUID(), title: redact(stepTitle(call.name, args)) };
  const end = (fate: Outcome["fate"], text: string, isError: boolean): Outcome => {
    const detail = cutTo(limits.toolResultTokens, redact(text));
    stage.step({ ...step, status: isError ? "failed" : "done", detail });
    // Servers parse the calls that they are sent, and refuse a request with a malformed one.
    const sent = { name: call.name || "unnamed", arguments: JSON.stringify(args ?? {}) };
    const result = isError ? `Error: ${detail}` : detail || "(no output)";
    return { fate, call: { ...call, ...sent, result } };
  };

  let hasBegun = false;
  try {
    stage.step({ ...step, status: "pending" });
    const offer = offers.find(({ name }) => name === call.name);
    if (!offer) {
      const names = offers.map(({ name }) => name).join(", ") || "none";
      throw new BadCall(`There is no tool named "${call.name}". The tools are: ${names}.`);
    }
    if (!args) {
      const quoted = cutTo(quotedTokens, call.arguments);
      throw new BadCall(`The arguments are not a valid JSON object: ${quoted}`);
    }
    const { question, carryOut } = await offer.plan(args);
    if (question && !allow.some((pattern) => covers(pattern, offer.name))) {
      const input = JSON.parse(redact(JSON.stringify(question)));
      const isAllowed = await stage.ask({ tool: offer.name, input, title: step.title });
      stage.signal.throwIfAborted();
      if (!isAllowed) return end("stopped", refusal, true);
    }
    stage.signal.throwIfAborted();
    stage.step({ ...step, status: "running" });
    hasBegun = true;
    const { text, isError } = await carryOut(stage.signal);
    return end("ran", text, isError);
  } catch (error) {
    stage.signal.throwIfAborted();
    const fate = error instanceof BadCall ? "malformed" : "stopped";
    return end(hasBegun ? "ran" : fate, toFailure(error).message, true);
  }
}

function covers(pattern: string, name: string): boolean {
  return pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
}

function argumentsOf(call: Call): Record<string, unknown> | null {
  try {
    const value = JSON.parse(call.arguments.trim() || "{}");
    return typeof value === "object" && !Array.isArray(value) ? value : null;
  } catch {
    return null;
  }
}
