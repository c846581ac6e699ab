import { FlickmuxError } from "../../protocol/errors.js";
import { limits } from "../../protocol/limits.js";
import type { AskResult, Turn } from "../../protocol/turns.js";
import { printable } from "../../screen/sequences.js";
import type { Conversation } from "../conversation.js";

export interface AskOptions {
  prompt: string;
  origin: "asked" | "delegated";
  turnId?: string;
  /** Counts from now, the time in the queue included. */
  timeoutMs?: number;
  /** Wait for the user to answer a dialog, instead of returning `blocked`. */
  waitOnDialog?: boolean;
  /** Called whenever what it waits for changes, which its turn's `message` says. */
  onWait?(): void;
}

/** A prompt, and the caller who waits for its outcome. */
export interface Ask {
  readonly turn: Turn;
  readonly options: AskOptions;
  readonly result: Promise<AskResult>;
  /** False once the caller has had an answer. */
  readonly waiting: boolean;
  /** Settles once it is sent, is known to have to wait, or has ended. */
  readonly dispatched: Promise<void>;
  /** It has ended, and the agent is known never to have had it. */
  unsent: boolean;
  /** Says that its turn has begun, or has a new reason to wait. */
  progressed(): void;
  answer(status: AskResult["status"], message: string | null): void;
}

const defaultTimeoutMs = 600_000;
const silenceTimeoutMs = 90_000;

/** Text that cannot end a paste or act as keys: line breaks and tabs are its only control characters. */
export function cleanPrompt(prompt: string): string {
  if (Buffer.byteLength(prompt) > limits.promptBytes) {
    throw new FlickmuxError(
      "invalid_payload",
      `The prompt is over the limit of ${limits.promptBytes} bytes.`,
    );
  }
  const text = printable(prompt.replace(/\r\n?/g, "\n")).replace(/^\uFEFF|\n+$/g, "");
  if (text.trim() === "") throw new FlickmuxError("invalid_payload", "The prompt is empty.");
  return text;
}

/** The prompts that wait for one agent, in order. One that leaves unsent is never sent later. */
export class PromptQueue {
  readonly #waiting: Ask[] = [];

  constructor(
    private readonly agentId: string,
    private readonly conversation: Conversation,
    private readonly bySilence: () => boolean,
    private readonly onTimeout: (ask: Ask) => void,
  ) {}

  get waiting(): readonly Ask[] {
    return this.#waiting;
  }

  add(options: AskOptions): Ask {
    if (this.#waiting.length >= limits.queuedPrompts) {
      throw new FlickmuxError(
        "refused",
        `${this.agentId} already has ${limits.queuedPrompts} prompts waiting.`,
      );
    }
    const turn = this.conversation.createTurn(
      options.origin,
      cleanPrompt(options.prompt),
      options.turnId,
    );
    this.conversation.save(turn);

    let resolve: (result: AskResult) => void = () => {};
    let dispatch = (): void => {};
    let timer: NodeJS.Timeout;
    const ask = {
      turn,
      options,
      waiting: true,
      result: new Promise<AskResult>((settle) => {
        resolve = settle;
      }),
      dispatched: new Promise<void>((settle) => {
        dispatch = settle;
      }),
      unsent: false,
      progressed: (): void => {
        dispatch();
        options.onWait?.();
      },
      answer: (status: AskResult["status"], message: string | null): void => {
        clearTimeout(timer);
        ask.waiting = false;
        dispatch();
        const { reply, evidence, id: turnId } = turn;
        resolve({ status, reply, evidence, message, agentId: this.agentId, turnId });
      },
    };
    // Whether the agent has more than silence to go by is known only once it runs.
    timer = setTimeout(() => {
      if (options.timeoutMs !== undefined || this.bySilence()) this.onTimeout(ask);
      else timer = setTimeout(() => this.onTimeout(ask), defaultTimeoutMs - silenceTimeoutMs);
    }, options.timeoutMs ?? silenceTimeoutMs);
    this.#waiting.push(ask);
    return ask;
  }

  take(): Ask | undefined {
    return this.#waiting.shift();
  }

  /** Ends a prompt that has not been sent. False if it is not in the queue. */
  drop(ask: Ask, status: Exclude<AskResult["status"], "done">, message: string): boolean {
    const index = this.#waiting.indexOf(ask);
    if (index < 0) return false;
    this.#waiting.splice(index, 1);
    const notSent = `not sent: ${message}`;
    this.conversation.update(ask.turn, {
      status: status === "blocked" ? "cancelled" : status,
      message: notSent,
      endedAt: Date.now(),
    });
    ask.unsent = true;
    ask.answer(status, notSent);
    return true;
  }
}
