import type { Happening } from "../protocol.js";
import type { HookCaller } from "./hook-socket.js";

/** Codex gives one of its hooks only 3 s, and a frozen service must not cost the agent that. */
const answerMs = 2500;

interface Waiting {
  caller: HookCaller;
  resolve(text: string): void;
  /** Null once it is held. */
  giveUp: NodeJS.Timeout | null;
}

/** One run's hook calls that wait for an answer, by their entry. */
export class HookCalls {
  readonly #waiting = new Map<number, Waiting>();

  constructor(private readonly record: (happening: Happening) => void) {}

  wait(seq: number, caller: HookCaller): Promise<string> {
    return new Promise((resolve) => {
      const giveUp = setTimeout(() => this.answer(seq, ""), answerMs);
      this.#waiting.set(seq, { caller, resolve, giveUp });
      caller.onGone(() => this.answer(seq, ""));
    });
  }

  hold(seq: number): void {
    const call = this.#waiting.get(seq);
    if (!call?.giveUp) return;
    clearTimeout(call.giveUp);
    call.giveUp = null;
    call.caller.hold();
    this.record({ type: "held", call: seq });
  }

  answer(seq: number, text: string): void {
    const call = this.#waiting.get(seq);
    if (!call) return;
    this.#waiting.delete(seq);
    call.resolve(text);
    if (call.giveUp) clearTimeout(call.giveUp);
    else this.record({ type: "released", call: seq });
  }

  /** Lets them go on with no answer. */
  release(which: "unheld" | "all"): void {
    for (const [seq, { giveUp }] of this.#waiting)
      if (giveUp || which === "all") this.answer(seq, "");
  }
}
