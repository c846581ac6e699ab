import { setTimeout as delay } from "node:timers/promises";
import type OpenAI from "openai";
import type { Endpoint } from "../../config/model.js";
import { refuse, toFailure } from "../../protocol/errors.js";
import type { Stage } from "../engine.js";
import { clientFor } from "./client.js";
import type { Completion } from "./completion.js";
import { fitRequest, type Transcript } from "./context.js";
import { failureOf, type RequestFailure } from "./failure.js";
import type { Redact } from "./keys.js";
import { request } from "./request.js";
import { budgetAfter, firstBudget } from "./window.js";

/** Before each further try, unless the server says how long. */
const pausesMs = {
  alone: { busy: [500, 1500, 4000], unconnected: [500, 1500] },
  withFallback: { busy: [500], unconnected: [] },
};
/** A longer Retry-After is not waited for. */
const patienceMs = { alone: 60_000, withFallback: 5000 };
const mostOverflows = 8;

export interface Circumstances {
  stage: Stage;
  /** Another model would take the turn. */
  hasFallback: boolean;
  onCuts(cuts: string[]): void;
}

/** One endpoint, and what has been learnt of its context window. */
export class Model {
  #budget: number;
  #client: OpenAI | null = null;

  constructor(
    readonly endpoint: Endpoint,
    private readonly redact: Redact,
  ) {
    this.#budget = firstBudget(endpoint);
  }

  /** Its next response, after as many tries as are worth making. */
  async complete(
    transcript: Transcript,
    { stage, hasFallback, onCuts }: Circumstances,
  ): Promise<Completion> {
    const client = this.#connect();
    let budget = this.#budget;
    let overflow: RequestFailure | null = null;
    for (let tries = 0, overflows = 0; ; ) {
      const fitted = overflows < mostOverflows && fitRequest(transcript, budget);
      if (!fitted) throw this.#noRoom(overflow);
      onCuts(fitted.cuts);
      try {
        const completion = await request(client, this.endpoint, fitted, stage);
        // Only now, or an error that merely sounds like an overflow would leave no room for good.
        this.#budget = budget;
        return completion;
      } catch (error) {
        stage.signal.throwIfAborted();
        const failure = failureOf(error, this.endpoint, this.redact);
        if (failure.trouble.type === "overflow") {
          budget = budgetAfter(Math.min(budget, fitted.tokens), failure.trouble);
          overflow = failure;
          overflows += 1;
          continue;
        }
        const pauseMs = pauseAfter(failure, tries++, hasFallback);
        if (pauseMs === null) throw failure;
        stage.note(`${failure.message} Trying again in ${Math.ceil(pauseMs / 1000)} s.`);
        await delay(pauseMs, null, { signal: stage.signal });
      }
    }
  }

  #connect(): OpenAI {
    try {
      this.#client ??= clientFor(this.endpoint, process.env);
      return this.#client;
    } catch (error) {
      const advice = "Export it, and in that terminal run `flickmux stop` and `flickmux start`.";
      return refuse(`${toFailure(error).message} ${advice}`);
    }
  }

  #noRoom(overflow: RequestFailure | null): Error {
    const { id } = this.endpoint;
    const advice = overflow
      ? `Give its server a larger one, or shorten its "instructions". ${overflow.message}`
      : 'Raise its "contextTokens", or shorten its "instructions".';
    return new Error(`Not even a part of this turn fits the context window of ${id}. ${advice}`);
  }
}

/** Null if there is to be no further try. */
function pauseAfter(
  { trouble }: RequestFailure,
  tries: number,
  hasFallback: boolean,
): number | null {
  if (trouble.type !== "busy" && trouble.type !== "unconnected") return null;
  const situation = hasFallback ? "withFallback" : "alone";
  const usual = pausesMs[situation][trouble.type][tries];
  if (usual === undefined) return null;
  const pauseMs = (trouble.type === "busy" ? trouble.waitMs : null) ?? usual;
  return pauseMs > patienceMs[situation] ? null : pauseMs;
}
