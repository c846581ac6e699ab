import { now } from "../../platform/clock.js";
import { FlickmuxError } from "../../protocol/errors.js";
import { limits } from "../../protocol/limits.js";
import type { AskResult } from "../../protocol/turns.js";
import { printable } from "../../screen/sequences.js";
import type { Conversation, Remains } from "../conversation.js";
import { Ask, type AskMemo, type AskOptions } from "./ask.js";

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

/**
 * Tells the next service which prompts are still to be sent. A prompt is in it before it is stored,
 * and leaves it in the same write as its text goes to the agent.
 */
export interface QueueRecord {
  queued(prompt: QueuedMemo): void;
  left(ask: Ask): void;
}

export type QueuedMemo = AskMemo & { remains?: Remains };

/** The prompts that wait for one agent, in order. One that leaves unsent is never sent later. */
export class PromptQueue {
  readonly #waiting: Ask[] = [];

  constructor(
    private readonly agentId: string,
    private readonly conversation: Conversation,
    private readonly record: QueueRecord,
  ) {}

  get waiting(): readonly Ask[] {
    return this.#waiting;
  }

  add({ prompt, origin, turnId, ...terms }: AskOptions): Ask {
    if (this.#waiting.length >= limits.queuedPrompts) {
      throw new FlickmuxError(
        "refused",
        `${this.agentId} already has ${limits.queuedPrompts} prompts waiting.`,
      );
    }
    const turn = this.conversation.createTurn(origin, cleanPrompt(prompt), turnId);
    const ask = new Ask(this.agentId, turn, terms, now());
    this.note(ask);
    try {
      this.conversation.save(turn);
    } catch (error) {
      this.record.left(ask);
      throw error;
    }
    this.#waiting.push(ask);
    return ask;
  }

  /** None of these was sent, whatever the database says. */
  restore(memos: QueuedMemo[]): void {
    for (const memo of memos) {
      const { id, remains } = memo;
      const turn = remains
        ? this.conversation.revive(id, remains)
        : this.conversation.storedTurn(id);
      if (!turn || turn.endedAt) continue;
      if (turn.startedAt) this.conversation.update(turn, { status: "queued", startedAt: null });
      const ask = Ask.from(this.agentId, turn, memo);
      this.note(ask);
      this.#waiting.push(ask);
    }
  }

  note(ask: Ask): void {
    this.record.queued({ ...ask.memo, remains: this.conversation.remainsOf(ask.turn) });
  }

  take(): void {
    const ask = this.#waiting.shift();
    if (ask) this.record.left(ask);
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
    this.record.left(ask);
    return true;
  }
}
