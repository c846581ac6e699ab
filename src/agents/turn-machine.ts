import type { Evidence, Step } from "../protocol/turns.js";

export type HookSignal =
  | { type: "ready" }
  | { type: "prompt"; text: string }
  | { type: "step"; id: string; title: string; status: Step["status"] }
  | { type: "dialog"; message: string }
  /** With `background`, work that it started is still running and may yet add to the reply. */
  | { type: "reply"; text: string; background?: boolean }
  | { type: "failed"; message: string }
  | { type: "interrupted" };

/** OSC 7501. A record with an `id` is about a sub-task or a start-up dialog. */
export interface StatusSignal {
  type: "status";
  state: "idle" | "working" | "blocked" | "done" | "error";
  message: string;
  id: string;
}

export type Signal =
  | HookSignal
  | StatusSignal
  /** A prompt was submitted: by flickmux, or by the user in an agent that has no hooks to say so. */
  | { type: "sent" }
  | { type: "output" }
  /** The deadline has come. */
  | { type: "tick" };

export interface Ending {
  status: "done" | "failed" | "interrupted" | "exited";
  evidence: Evidence | null;
  /** Absent when no hook gave it, and the printed text has to serve. */
  reply?: string;
  message?: string;
}

export type Phase =
  | "starting"
  /** It has not said that it is ready. Some first-run dialogs say nothing at all. */
  | "unknown"
  | "idle"
  /** Submitted, and not yet confirmed as taken. */
  | "sent"
  | "working"
  /** The status says that the turn is over; the hook with the exact reply may be just behind. */
  | "ending"
  /** The turn is over, and an agent with no status needs a moment to show its input box again. */
  | "settling";

const startMs = 30_000;
const acceptMs = 15_000;
const hookLagMs = 500;
const settleMs = 250;
/** A plain program has started once its first output has been followed by this much quiet. */
const bannerQuietMs = 400;

/** Works out from an agent's signals when it is ready and how each turn ended. It has no clock. */
export class TurnMachine {
  phase: Phase = "starting";
  /** When the next `tick` is due. */
  deadline: number | null;
  background = false;
  #speaksStatus = false;
  #statusBusy = false;
  /** How the turn will end, once the signal that is still awaited has come. */
  #ending: Ending | null = null;
  readonly #dialogs = new Map<string, string>();

  constructor(
    private readonly hooks: boolean,
    private readonly silenceMs: number,
    now: number,
  ) {
    this.deadline = now + (hooks ? startMs : silenceMs);
  }

  /** What the agent is asking the user, if it is. */
  get dialog(): string | null {
    return [...this.#dialogs.values()].at(-1) ?? null;
  }

  get bySilence(): boolean {
    return !this.hooks && !this.#speaksStatus;
  }

  /** Returns the turn's ending if this signal brought it. */
  step(signal: Signal, now: number): Ending | null {
    switch (signal.type) {
      case "ready":
        if (this.#starting && !this.#speaksStatus) this.#enter("settling", now + settleMs);
        return null;
      case "sent":
        if (this.bySilence) this.#enter("working", now + this.silenceMs);
        else if (this.phase !== "working") this.#enter("sent", now + acceptMs);
        return null;
      case "output":
        if (!this.bySilence || this.phase === "idle") return null;
        this.deadline =
          now + (this.#starting ? Math.min(bannerQuietMs, this.silenceMs) : this.silenceMs);
        return null;
      case "prompt": {
        // A prompt that the user queued in the agent itself follows with no status in between.
        const previous = this.#ending;
        this.#ending = null;
        this.#dialogs.clear();
        this.#enter("working");
        return previous;
      }
      case "step":
        if (signal.status !== "pending" && !this.#speaksStatus) this.#dialogs.delete("");
        return null;
      case "dialog":
        this.#dialogs.set("", signal.message);
        return null;
      case "reply":
        this.background = signal.background ?? false;
        return this.#onHookEnding({ status: "done", evidence: "hook", reply: signal.text }, now);
      case "failed":
        return this.#onHookEnding(
          { status: "failed", evidence: "hook", message: signal.message },
          now,
        );
      case "interrupted":
        return this.#onHookEnding({ status: "interrupted", evidence: "hook" }, now);
      case "status":
        return this.#onStatus(signal, now);
      case "tick":
        return this.deadline !== null && now >= this.deadline ? this.#onDeadline() : null;
    }
  }

  get #starting(): boolean {
    return this.phase === "starting" || this.phase === "unknown";
  }

  #onHookEnding(ending: Ending, now: number): Ending | null {
    if (this.phase !== "working" && this.phase !== "ending") return null;
    if (!this.#speaksStatus) return this.#end(ending, "settling", now + settleMs);
    if (!this.#statusBusy) return this.#end(ending);
    // One of the user's own Stop hooks may yet send the agent back to work.
    this.#ending = ending;
    return null;
  }

  #onStatus({ state, message, id }: StatusSignal, now: number): Ending | null {
    if (this.bySilence) this.deadline = this.#starting ? now + startMs : null;
    this.#speaksStatus = true;
    if (state !== "blocked") this.#dialogs.delete(id);
    else this.#dialogs.set(id, message || this.#dialogs.get(id) || "a dialog is open");
    if (id !== "" || state === "blocked") return null;

    const wasBusy = this.#statusBusy;
    this.#statusBusy = state === "working";
    if (state === "working") {
      if (this.phase === "ending") this.#ending = null;
      if (!this.#starting) this.#enter("working");
      return null;
    }
    if (this.#starting) return this.#end(null);
    // Codex sends a stray `idle` when text is pasted.
    if (state === "idle" && !wasBusy) return null;
    if (this.phase !== "working" && this.phase !== "sent") return null;
    if (this.#ending) return this.#end(this.#ending);

    const status = ({ done: "done", error: "failed", idle: "interrupted" } as const)[state];
    const ending: Ending = {
      status,
      evidence: "status",
      ...(state === "error" && message && { message }),
    };
    if (!this.hooks) return this.#end(ending);
    this.#ending = ending;
    this.#enter("ending", now + hookLagMs);
    return null;
  }

  #onDeadline(): Ending | null {
    switch (this.phase) {
      case "starting":
        this.#enter(this.bySilence ? "idle" : "unknown");
        return null;
      case "sent":
        return this.#end({
          status: "failed",
          evidence: null,
          message: "the agent did not take the prompt",
        });
      case "working":
        return this.#end({ status: "done", evidence: "idle" });
      case "ending":
        return this.#end(this.#ending);
      case "settling":
      case "idle":
      case "unknown":
        this.#enter(this.phase === "settling" ? "idle" : this.phase);
        return null;
    }
  }

  #end(
    ending: Ending | null,
    phase: Phase = "idle",
    deadline: number | null = null,
  ): Ending | null {
    this.#ending = null;
    if (ending) this.#dialogs.clear();
    this.#enter(phase, deadline);
    return ending;
  }

  #enter(phase: Phase, deadline: number | null = null): void {
    this.phase = phase;
    this.deadline = deadline;
  }
}
