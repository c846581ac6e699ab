import type { Evidence } from "../../protocol/turns.js";
import type { CommandSignal, Ending, Signal, StatusSignal } from "./signals.js";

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

const commandDialog = "command";

const startMs = 30_000;
const acceptMs = 15_000;
const hookLagMs = 500;
/** A reply is worth a longer wait. */
const replyLagMs = 2000;
/** Longer still, when the turn would fail for want of it. */
const lostReplyMs = 4000;
const settleMs = 250;
/** An input box is drawn before it takes an Enter, and before the first status. */
const boxReadyMs = 3000;
/** A plain program has started once its first output has been followed by this much quiet. */
const bannerQuietMs = 400;

/** All that the machine knows, as JSON. */
export interface MachineState {
  hooks: boolean;
  silenceMs: number;
  phase: Phase;
  /** When the next `tick` is due. */
  deadline: number | null;
  background: boolean;
  speaksStatus: boolean;
  statusBusy: boolean;
  /** How the turn will end, once the signal that is still awaited has come. */
  ending: Ending | null;
  /** What a hook said that the coming dialog is about. */
  question: string;
  boxShown: boolean;
  hooked: boolean;
  /** A hook has reported the prompt of this turn. */
  prompted: boolean;
  flushed: boolean;
  /** The turn's line was typed while the program was starting, and may have been thrown away. */
  early: boolean;
  popup: string | null;
  /** By id, the latest last. */
  dialogs: [id: string, message: string][];
  /** A shell has marked the beginning of a command, and will mark its end. */
  inCommand?: boolean;
}

/** Works out from an agent's signals when it is ready and how each turn ended. It has no clock. */
export class TurnMachine {
  phase: Phase = "starting";
  deadline: number | null;
  background = false;
  #speaksStatus = false;
  #statusBusy = false;
  #ending: Ending | null = null;
  #question = "";
  #boxShown = false;
  #hooked = false;
  #prompted = false;
  #flushed = false;
  #early = false;
  #inCommand = false;
  #popup: string | null = null;
  #dialogs = new Map<string, string>();

  constructor(
    private readonly hooks: boolean,
    private readonly silenceMs: number,
    now: number,
  ) {
    this.deadline = now + (hooks ? startMs : silenceMs);
  }

  static from(state: MachineState): TurnMachine {
    const machine = new TurnMachine(state.hooks, state.silenceMs, 0);
    machine.phase = state.phase;
    machine.deadline = state.deadline;
    machine.background = state.background;
    machine.#speaksStatus = state.speaksStatus;
    machine.#statusBusy = state.statusBusy;
    machine.#ending = state.ending;
    machine.#question = state.question;
    machine.#boxShown = state.boxShown;
    machine.#hooked = state.hooked;
    machine.#prompted = state.prompted;
    machine.#flushed = state.flushed;
    machine.#early = state.early;
    machine.#inCommand = state.inCommand ?? false;
    machine.#popup = state.popup;
    machine.#dialogs = new Map(state.dialogs);
    return machine;
  }

  get state(): MachineState {
    return {
      hooks: this.hooks,
      silenceMs: this.silenceMs,
      phase: this.phase,
      deadline: this.deadline,
      background: this.background,
      speaksStatus: this.#speaksStatus,
      statusBusy: this.#statusBusy,
      ending: this.#ending,
      question: this.#question,
      boxShown: this.#boxShown,
      hooked: this.#hooked,
      prompted: this.#prompted,
      flushed: this.#flushed,
      early: this.#early,
      inCommand: this.#inCommand,
      popup: this.#popup,
      dialogs: [...this.#dialogs],
    };
  }

  /** What the agent is asking the user, if it is. */
  get dialog(): string | null {
    return [...this.#dialogs.values()].at(-1) ?? (this.phase === "idle" ? this.#popup : null);
  }

  get bySilence(): boolean {
    return !this.hooks && !this.#speaksStatus && !this.#inCommand;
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
        // A shell will say when its command has ended, however long that takes.
        if (!signal.byUser && !this.#inCommand) this.#enter("ending", now + replyLagMs);
        return null;
      case "sent":
        this.#early ||= this.#starting && this.bySilence;
        if (this.bySilence) this.#enter("working", now + this.silenceMs);
        else if (this.#inCommand && !this.#speaksStatus) this.#enter("working", this.deadline);
        else if (this.phase !== "working") this.#enter("sent", now + acceptMs);
        return null;
      case "withheld": {
        if (this.phase !== "sent") return null;
        const { status, message } = signal;
        return this.#end({ status, evidence: null, message, unsent: true });
      }
      case "hooked":
        this.#hooked = true;
        return null;
      case "rested":
        // No hook tells of an API error in Hermes or Codex, or of a prompt that a hook blocked.
        if (this.#speaksStatus || this.phase !== "working" || this.background) return null;
        return this.#end(this.#ending ?? this.#unanswered(null));
      case "popup":
        this.#popup = signal.message;
        return null;
      case "output":
        if (!this.bySilence || this.phase === "idle") return null;
        this.deadline =
          now + (this.#starting ? Math.min(bannerQuietMs, this.silenceMs) : this.silenceMs);
        return null;
      case "prompt":
        return this.#onPrompt(now);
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
      case "reply": {
        const { text: reply, message, background: provisional = false } = signal;
        this.background = provisional;
        const ending: Ending = { status: "done", evidence: "hook", reply, provisional };
        return this.#onHookEnding(message ? { ...ending, message } : ending, now);
      }
      case "failed":
        return this.#onHookEnding(
          { status: "failed", evidence: "hook", message: signal.message },
          now,
        );
      case "command":
        return this.#onCommand(signal, now);
      case "interrupted":
        if (this.#inCommand && !this.#speaksStatus)
          return this.step({ type: "escape", byUser: false }, now);
        // Ctrl-C throws away a line that a plain program has not read yet.
        if (this.phase === "sent" && !this.hooks) {
          this.#flushed = true;
          this.deadline = now + replyLagMs;
        }
        return this.#onHookEnding({ status: "interrupted", evidence: "hook" }, now);
      case "status":
        return this.#onStatus(signal, now);
      case "tick":
        return this.deadline !== null && now >= this.deadline ? this.#onDeadline(now) : null;
    }
  }

  get #starting(): boolean {
    return this.phase === "starting" || this.phase === "unknown";
  }

  #onCommand(signal: CommandSignal, now: number): Ending | null {
    this.#inCommand = signal.stage === "began" || signal.stage === "quiet";
    const isInterrupted = this.#ending?.status === "interrupted";
    switch (signal.stage) {
      case "ready":
        return this.#starting ? this.#end(null) : null;
      case "began":
        if (!isInterrupted) this.#enter("working");
        return null;
      case "quiet":
        if (signal.question === null) this.#dialogs.delete(commandDialog);
        else this.#dialogs.set(commandDialog, signal.question);
        return null;
      case "lost":
        return this.#end(this.#ending ?? { status: "done", evidence: "idle" });
    }
    // Whatever the command said of itself has ended with it.
    this.#speaksStatus = this.#statusBusy = false;
    this.#dialogs.clear();
    const { exitCode } = signal;
    const status = isInterrupted && exitCode !== 0 ? "interrupted" : "done";
    const message = status === "done" && exitCode !== 0 ? `exit status ${exitCode}` : undefined;
    const ending: Ending = { status, evidence: "status", exitCode, message };
    if (this.phase === "idle") return null;
    if (signal.stage === "ended") return this.#end(this.#starting ? null : ending);
    this.#ending = ending;
    this.#enter("working", now + this.silenceMs);
    return null;
  }

  #onPrompt(now: number): Ending | null {
    this.#hooked = true;
    // When one of the user's hooks blocks a prompt, the turn can be over before ours is heard.
    const late = this.phase === "ending" && !this.#prompted;
    this.#prompted = true;
    if (late) return null;
    // A prompt that the user queued in the agent itself follows with no status in between.
    const previous = this.#verified(this.#ending);
    this.#ending = null;
    this.#dialogs.clear();
    this.#enter("working", this.#speaksStatus && !this.#statusBusy ? now + acceptMs : null);
    return previous;
  }

  /** With hooks, the status alone is no success: it also says `done` when nothing was done. */
  #verified(ending: Ending | null): Ending | null {
    const bare = ending?.status === "done" && ending.reply === undefined;
    return bare && this.#hooked ? this.#unanswered(ending.evidence) : ending;
  }

  #unanswered(evidence: Evidence | null): Ending {
    const message = this.#prompted
      ? "it ended the turn without a reply, as after an API error or a prompt that one of your hooks blocked; its screen says why"
      : "its hooks did not report the turn, so the reply is only on its screen; see `flickmux doctor`";
    return { status: "failed", evidence, message };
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

  #onStatus({ state, message, id, unprovoked }: StatusSignal, now: number): Ending | null {
    if (state === "clear" && id === "" && !this.hooks) return this.#onStatusGone(now);
    if (!this.#speaksStatus && this.#starting) this.deadline = now + startMs;
    else if (this.bySilence && this.#early && state === "idle") this.#enter("sent", now + acceptMs);
    else if (this.bySilence) this.deadline = null;
    this.#speaksStatus = true;
    this.#boxShown = false;
    if (state !== "blocked") this.#dialogs.delete(id);
    else this.#dialogs.set(id, message || this.#question || "a dialog is open");
    // A plain program that answers a line with a question has taken that line.
    if (state === "blocked" && id === "" && this.phase === "sent" && !this.hooks) {
      this.#statusBusy = true;
      this.#enter("working");
    }
    if (id !== "" || state === "blocked" || state === "clear") return null;
    this.#question = "";

    const wasBusy = this.#statusBusy;
    this.#statusBusy = state === "working";
    if (state === "working") {
      if (this.phase === "ending") return this.#end(this.#verified(this.#ending), "working");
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

    const idle = unprovoked && this.#hooked ? "done" : "interrupted";
    const status = ({ done: "done", error: "failed", idle } as const)[state];
    const ending: Ending = {
      status,
      evidence: "status",
      ...(state === "error" && message && { message }),
    };
    if (!this.hooks) return this.#end(ending);
    this.#ending = ending;
    const replyMs = this.#hooked ? lostReplyMs : replyLagMs;
    this.#enter("ending", now + (status === "done" ? replyMs : hookLagMs));
    return null;
  }

  /** A coding agent that was run from a shell has left it, and the shell has only silence. */
  #onStatusGone(now: number): null {
    this.#speaksStatus = false;
    this.#statusBusy = false;
    this.#dialogs.clear();
    const deadline = this.#inCommand ? null : now + this.silenceMs;
    if (this.phase !== "idle") this.#enter(this.#starting ? "starting" : "working", deadline);
    return null;
  }

  #onDeadline(now: number): Ending | null {
    switch (this.phase) {
      case "starting":
        this.#enter(this.bySilence || this.#boxShown ? "idle" : "unknown");
        return null;
      case "sent":
        if (this.#flushed) return this.#end({ status: "interrupted", evidence: null });
        if (this.#dialogs.size > 0) {
          // What became of the prompt shows only once the user has answered.
          this.deadline = now + acceptMs;
          return null;
        }
        return this.#end({
          status: "failed",
          evidence: null,
          unsent: this.#speaksStatus && this.hooks,
          unconfirmed: !this.#speaksStatus,
          message: this.#speaksStatus
            ? "the agent did not take the prompt"
            : "no hook confirmed the prompt",
        });
      case "working":
        return this.#end(this.#verified(this.#ending ?? { status: "done", evidence: "idle" }));
      case "ending":
        return this.#end(this.#verified(this.#ending));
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
    this.#prompted = false;
    this.#flushed = false;
    this.#early = false;
    if (ending) this.#dialogs.clear();
    this.#enter(phase, deadline);
    return ending;
  }

  #enter(phase: Phase, deadline: number | null = null): void {
    this.phase = phase;
    this.deadline = deadline;
  }
}
