import type { Evidence, Step } from "../protocol/turns.js";

export type HookSignal =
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
  state: "idle" | "working" | "blocked" | "done" | "error" | "clear";
  message: string;
  id: string;
}

export type Signal =
  | HookSignal
  | StatusSignal
  /** A prompt was submitted: by flickmux, or by the user in an agent that has no hooks to say so. */
  | { type: "sent" }
  /** The input box is on the screen, which is all that an agent with no status shows of being ready. */
  | { type: "ready" }
  /** The interrupt key was pressed. The user's may only have closed a picker. */
  | { type: "escape"; byUser: boolean }
  | { type: "output" }
  /** The deadline has come. */
  | { type: "tick" };

export interface Ending {
  status: "done" | "failed" | "interrupted" | "exited";
  evidence: Evidence | null;
  /** Absent when no hook gave it, and the printed text has to serve. */
  reply?: string;
  message?: string;
  /** Work that runs in the background may yet add to the reply. */
  provisional?: boolean;
}

export type Phase =
  | "starting"
  /** It has not said that it is ready. Some first-run dialogs say nothing at all. */
  | "unknown"
  | "idle"
  /** Submitted, and not yet confirmed as taken. */
  | "sent"
  | "working"
  /** One signal says that the turn is over, and a better one may be just behind. */
  | "ending"
  /** The turn is over, and an agent with no status needs a moment to show its input box again. */
  | "settling";

const startMs = 30_000;
const acceptMs = 15_000;
const hookLagMs = 500;
/** A reply is worth a longer wait. */
const replyLagMs = 2000;
const settleMs = 250;
/** An input box is drawn before it takes an Enter, and before the first status. */
const boxReadyMs = 3000;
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
  /** What a hook said that the coming dialog is about. */
  #question = "";
  #boxShown = false;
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
        if (!this.#starting || this.#speaksStatus) return null;
        this.#boxShown = true;
        this.#enter("starting", now + boxReadyMs);
        return null;
      case "escape":
        // With no status, nothing tells of an interrupt in Claude Code.
        if (this.#speaksStatus || this.phase !== "working") return null;
        this.#ending = { status: "interrupted", evidence: null };
        if (!signal.byUser) this.#enter("ending", now + replyLagMs);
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
        if (this.#speaksStatus || this.phase !== "working") return null;
        this.#dialogs.delete("");
        this.#ending = null;
        return null;
      case "dialog":
        // One of the user's own hooks may answer in their place, and only the status shows that.
        if (this.#speaksStatus) this.#question = signal.message;
        else this.#dialogs.set("", signal.message);
        return null;
      case "reply":
        this.background = signal.background ?? false;
        return this.#onHookEnding(
          { status: "done", evidence: "hook", reply: signal.text, provisional: this.background },
          now,
        );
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
    if (this.phase === "ending") return this.#end(ending);
    // One of the user's own Stop hooks may yet send the agent back to work.
    this.#ending = ending;
    // The status can lag a whole short turn behind, and would be taken for the next one's.
    // And it stays `working` for as long as the turn's background work runs.
    if (!this.#statusBusy || ending.provisional) this.deadline = now + replyLagMs;
    return null;
  }

  #onStatus({ state, message, id }: StatusSignal, now: number): Ending | null {
    if (!this.#speaksStatus && this.#starting) this.deadline = now + startMs;
    else if (this.bySilence) this.deadline = null;
    this.#speaksStatus = true;
    this.#boxShown = false;
    if (state !== "blocked") this.#dialogs.delete(id);
    else this.#dialogs.set(id, message || this.#question || "a dialog is open");
    if (id !== "" || state === "blocked" || state === "clear") return null;
    this.#question = "";

    const wasBusy = this.#statusBusy;
    this.#statusBusy = state === "working";
    if (state === "working") {
      if (this.phase === "ending") return this.#end(this.#ending, "working");
      const newsOfBackground = wasBusy && (this.phase === "idle" || this.#ending?.provisional);
      if (!this.#starting && !newsOfBackground) this.#enter("working");
      return null;
    }
    if (this.#starting) return this.#end(null);
    // Codex sends a stray `idle` when text is pasted.
    if (state === "idle" && !wasBusy) return null;
    if (this.phase !== "working" && this.phase !== "sent") return null;
    // A reply that was followed by an interrupt or an error was not the last word.
    const overtaken = this.#ending?.status === "done" && state !== "done";
    if (this.#ending && !overtaken) return this.#end({ ...this.#ending, provisional: false });

    const status = ({ done: "done", error: "failed", idle: "interrupted" } as const)[state];
    const ending: Ending = {
      status,
      evidence: "status",
      ...(state === "error" && message && { message }),
    };
    if (!this.hooks) return this.#end(ending);
    this.#ending = ending;
    this.#enter("ending", now + (state === "done" ? replyLagMs : hookLagMs));
    return null;
  }

  #onDeadline(): Ending | null {
    switch (this.phase) {
      case "starting":
        this.#enter(this.bySilence || this.#boxShown ? "idle" : "unknown");
        return null;
      case "sent":
        return this.#end({
          status: "failed",
          evidence: null,
          message: this.#speaksStatus
            ? "the agent did not take the prompt"
            : "no hook confirmed the prompt; Hermes has none until you run `flickmux agents setup hermes`",
        });
      case "working":
        return this.#end(this.#ending ?? { status: "done", evidence: "idle" });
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
