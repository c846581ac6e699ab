import type { AskResult, Turn } from "../../protocol/turns.js";

/** How a prompt's outcome is waited for. It is JSON, and passes to the next service with the prompt. */
export interface Terms {
  /** Counts from the asking, the time in the queue included. */
  timeoutMs?: number;
  /** Wait for the user to answer a dialog, instead of returning `blocked`. */
  waitOnDialog?: boolean;
  /** It is not to be sent once its caller has gone, so after a restart the caller must claim it. */
  needsCaller?: boolean;
  /** Whatever its sender needs in order to take it up again. */
  sender?: unknown;
}

export interface AskOptions extends Terms {
  prompt: string;
  origin: "asked" | "delegated";
  turnId?: string;
}

type Outcome = Pick<AskResult, "status" | "message">;

export interface AskMemo {
  id: string;
  terms: Terms;
  askedAt: number;
  outcome: Outcome | null;
}

/** A prompt, and the caller who waits for its outcome. */
export class Ask {
  readonly result: Promise<AskResult>;
  /** Settles once it is sent, is known to have to wait, or has ended. */
  readonly dispatched: Promise<void>;
  /** It has ended, and the agent is known never to have had it. */
  unsent = false;
  /** It came from the last service, and its caller has yet to come back. */
  unclaimed = false;
  /** Called whenever what it waits for changes, which its turn's `message` says. */
  onWait = (): void => {};
  #outcome: Outcome | null = null;
  #resolve = (_: AskResult): void => {};
  #dispatch = (): void => {};

  constructor(
    private readonly agentId: string,
    readonly turn: Turn,
    readonly terms: Terms,
    readonly askedAt: number,
  ) {
    this.result = new Promise((resolve) => {
      this.#resolve = resolve;
    });
    this.dispatched = new Promise((resolve) => {
      this.#dispatch = resolve;
    });
  }

  static from(agentId: string, turn: Turn, { terms, askedAt, outcome }: AskMemo): Ask {
    const ask = new Ask(agentId, turn, terms, askedAt);
    ask.unclaimed = terms.needsCaller ?? false;
    if (outcome) ask.answer(outcome.status, outcome.message);
    return ask;
  }

  get memo(): AskMemo {
    return { id: this.turn.id, terms: this.terms, askedAt: this.askedAt, outcome: this.#outcome };
  }

  /** False once the caller has had an answer. */
  get waiting(): boolean {
    return this.#outcome === null;
  }

  /** Says that its turn has begun, or has a new reason to wait. */
  progressed(): void {
    this.#dispatch();
    this.onWait();
  }

  answer(status: AskResult["status"], message: string | null): void {
    this.#outcome ??= { status, message };
    this.#dispatch();
    this.#resolve({ ...resultOf(this.agentId, this.turn), status, message });
  }
}

/** What the caller of a turn that has ended is told. */
export function resultOf(agentId: string, turn: Turn): AskResult {
  const { reply, evidence, message, exitCode, id: turnId } = turn;
  const status = turn.status as AskResult["status"];
  const result = { status, reply, evidence, message, agentId, turnId };
  return exitCode === undefined ? result : { ...result, exitCode };
}
