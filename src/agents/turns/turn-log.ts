import { createHash, randomUUID } from "node:crypto";
import type { Turn } from "../../protocol/turns.js";
import type { Conversation, Remains } from "../conversation.js";
import type { Printed } from "../drivers/driver.js";
import { Ask, type AskMemo } from "./ask.js";
import type { Ending, Signal } from "./signals.js";

export interface OpenTurn {
  turn: Turn;
  ask?: Ask;
}

export interface TurnLogMemo {
  current:
    | (Pick<Turn, "id" | "origin" | "createdAt"> & { ask?: AskMemo; remains?: Remains })
    | null;
  latest: Pick<Turn, "id" | "origin"> | null;
  nextTypedId: string;
  typedLength?: number;
}

export const waitingForUser = (dialog: string): string => `it is waiting for the user: ${dialog}`;

/**
 * Writes down the turn that is under way. After a crash the same signals come again, and may find
 * their work stored already, so each has the same result the second time.
 */
export class TurnLog {
  current: OpenTurn | null = null;
  /** The turn that is under way or, between turns, the last one. */
  latest: TurnLogMemo["latest"] = null;
  #nextTypedId: string = randomUUID();
  /** How much of a typed turn's prompt the signals so far account for. More may be stored. */
  #typedLength = 0;

  constructor(private readonly conversation: Conversation) {}

  get memo(): TurnLogMemo {
    const { turn, ask } = this.current ?? {};
    return {
      current: turn
        ? {
            id: turn.id,
            origin: turn.origin,
            createdAt: turn.createdAt,
            ask: ask?.memo,
            remains: this.conversation.remainsOf(turn),
          }
        : null,
      latest: this.latest,
      nextTypedId: this.#nextTypedId,
      typedLength: this.#typedLength,
    };
  }

  restore(agentId: string, { current, latest, nextTypedId, typedLength }: TurnLogMemo): void {
    this.latest = latest;
    this.#nextTypedId = nextTypedId;
    if (!current) return;
    const { id, origin, createdAt, ask, remains } = current;
    const stored = this.conversation.storedTurn(id);
    const turn = stored ?? this.#running(id, origin, remains?.prompt ?? "", createdAt);
    this.#typedLength = typedLength ?? turn.prompt.length;
    // Its session was deleted.
    if (remains || (!stored && ask)) this.conversation.forget([turn]);
    this.current = { turn, ask: ask && Ask.from(agentId, turn, ask) };
  }

  begin(open: OpenTurn): void {
    this.current = open;
    this.latest = { id: open.turn.id, origin: open.turn.origin };
  }

  /** Returns the turn that the signal began, if it did. `at` is the time of day. */
  record(signal: Signal, at: number): Turn | undefined {
    const current = this.current?.turn;
    if (signal.type === "step" && current) this.conversation.updateStep(current, signal, at);
    if (signal.type !== "prompt" && signal.type !== "sent") return undefined;
    const text = signal.type === "prompt" ? signal.text : null;

    if (current) {
      if (text !== null && current.origin === "typed") this.#addToPrompt(current, `\n\n${text}`);
      return undefined;
    }
    const id = this.#nextTypedId;
    this.#nextTypedId = idAfter(id);
    const stored = text === null ? undefined : this.conversation.storedTurn(id);
    const turn = stored ?? this.#running(id, "typed", text ?? "", at);
    this.begin({ turn });
    this.#typedLength = text?.length ?? 0;
    // A line typed into a plain program is known only from its echo, so it is stored at the end.
    if (text !== null) this.conversation.update(turn, {});
    return turn;
  }

  /** A dialog holds up the turn, and the tool call that was announced last. */
  noteDialog(dialog: string | null, at: number): void {
    if (!this.current) return;
    const { turn, ask } = this.current;
    if (turn.prompt !== "")
      this.conversation.update(turn, { message: dialog && waitingForUser(dialog) });
    ask?.progressed();
    const step = turn.steps.findLast(({ status }) => status === (dialog ? "running" : "pending"));
    if (step)
      this.conversation.updateStep(turn, { ...step, status: dialog ? "pending" : "running" }, at);
  }

  /** Stores the end, and answers the caller. Returns whether that is news. */
  end({ turn, ask }: OpenTurn, ending: Ending, printed: Printed | null, endedAt: number): boolean {
    const { status, evidence, reply, message, exitCode, unsent = false } = ending;
    const prompt = turn.prompt || printed?.prompt;
    // No echo means a password.
    if (!prompt && !ask) return false;
    const isNews = turn.endedAt === null;
    const doubt = status === "done" ? printed?.doubt : undefined;
    this.conversation.update(turn, {
      prompt: prompt ?? "",
      status,
      evidence,
      reply: reply ?? printed?.reply ?? turn.reply,
      message: unsent ? `not sent: ${message}` : (message ?? doubt ?? null),
      steps: turn.steps.map((step) =>
        step.endedAt ? step : { ...step, status: "failed", endedAt },
      ),
      endedAt,
      ...(exitCode !== undefined && { exitCode }),
    });
    if (ask) ask.unsent = unsent && isNews;
    ask?.answer(turn.status as Ending["status"], turn.message);
    return isNews;
  }

  #addToPrompt(turn: Turn, more: string): void {
    this.#typedLength += more.length;
    if (turn.prompt.length < this.#typedLength)
      this.conversation.update(turn, { prompt: turn.prompt + more });
  }

  #running(id: string, origin: Turn["origin"], prompt: string, at: number): Turn {
    const turn = this.conversation.createTurn(origin, prompt, id);
    return { ...turn, status: "running", createdAt: at, startedAt: at };
  }
}

/** An id that looks like any other, and that a second reading of the journal arrives at too. */
function idAfter(id: string): string {
  const hex = createHash("sha256").update(id).digest("hex");
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}
