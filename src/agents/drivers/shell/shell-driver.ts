import { setTimeout as delay } from "node:timers/promises";
import { now } from "../../../platform/clock.js";
import type { Obstacle, Printed, Prompt } from "../driver.js";
import { secretOrConsent } from "../terminal/own-prompt.js";
import { PlainDriver, type PlainMemo } from "../terminal/plain-driver.js";
import { echoMs, userIsTyping } from "../terminal/terminal-driver.js";
import { Transcript } from "../terminal/transcript.js";
import { afterKeys, freshEditor, type LineEditorState } from "./line-editor.js";
import { marksIn, ownerIn } from "./marks.js";

/** Time for a shell to draw its prompt, during which it is looked for often. */
const promptMs = 500;
const lookMs = 5;
/** Time for its start-up files. One that replaces the shell never marks a first prompt. */
const startUpMs = 30_000;
/** Time for the user to press the second key of a pair. */
const chordMs = 1000;
/** Of a prompt and the line at it. */
const keptChars = 16 * 1024;
/** For a line that the shell would not run. Not every shell has a status for that. */
const refused = 2;

interface ShellState {
  /** `unknown` is where only silence and the screen can tell, as for any other program. */
  stage: "unknown" | "prompt" | "entered" | "command";
  since: number;
  /** The user has entered a line that may be yet to run. */
  mayHaveMore: boolean;
  /** Our prompt went in as several lines, each of which will end by itself. */
  inLines: boolean;
  /** The command waits for a password, or a yes or no. */
  isAsking?: boolean;
  /** It has marked a beginning, which bash before 4.4 cannot. */
  marksBeginnings?: boolean;
  /** The process id in its marks. */
  owner?: number;
  editor: LineEditorState;
}

/** A bash, zsh or fish that marks where each command begins and how it ended. */
export class ShellDriver extends PlainDriver {
  busyWith: string | null = null;
  readonly #state: ShellState = {
    ...{ stage: "unknown", since: 0, mayHaveMore: false, inLines: false, editor: freshEditor },
    ...(this.inherited?.shell as ShellState | undefined),
  };
  /** The prompt and what was typed at it, in case that turns out to be a command. */
  #sinceEnd = "";
  readonly #startedAt = now();
  #resetAt = Number.NEGATIVE_INFINITY;
  #silence: NodeJS.Timeout | undefined;

  override submit(turn: Prompt): void {
    const inLines = !this.screen.modes.bracketedPasteMode && turn.prompt.includes("\n");
    super.submit(turn);
    Object.assign(this.#state, { stage: "entered", inLines });
  }

  override async takePrinted(): Promise<Printed> {
    const isExact = this.transcript?.isEnded;
    const printed = await super.takePrinted();
    return isExact ? { prompt: printed.prompt, reply: printed.reply } : printed;
  }

  protected override get isVouchedFor(): boolean {
    const isEditing = this.#state.stage === "prompt" && this.screen.modes.bracketedPasteMode;
    return isEditing || super.isVouchedFor;
  }

  protected override ownObstacle(): Obstacle {
    const { now } = this;
    const state = this.#state;
    const mayBeStarting = state.since === 0 && now - this.#startedAt < startUpMs;
    if (mayBeStarting && this.screen.aroundCursor().cue === "")
      return "it is still reading its start-up files";
    if (state.stage === "prompt") {
      if (state.mayHaveMore && now - this.outputAt < echoMs) return delay(20);
      state.mayHaveMore = false;
      const isDrawn = this.isVouchedFor && this.screen.aroundCursor().cue !== "";
      if (!isDrawn && now - state.since < promptMs) return delay(lookMs);
    }
    return super.ownObstacle();
  }

  protected override makeReady(): Obstacle {
    const { now } = this;
    const state = this.#state;
    // fish marks no prompt that follows a line that was thrown away.
    if (state.since < this.#resetAt && now - this.#resetAt < promptMs) return delay(lookMs);
    const { isUnsure, bareLine } = state.editor;
    if (!isUnsure) return null;
    const isRecent = now - (this.keys.touchedAt ?? 0) < chordMs;
    if (isRecent || (bareLine !== null && bareLine !== this.#line)) return userIsTyping;
    this.#resetEditor();
    return delay(lookMs);
  }

  protected override onKeys(typed: string, inDialog: boolean, pass: () => void): void {
    const state = this.#state;
    if (this.screen.terminal.buffer.active.type === "normal") {
      const line = state.stage === "command" || state.editor.bareLine ? null : this.#line;
      state.editor = afterKeys(state.editor, typed, line || null);
    }
    if (/[\r\n]/.test(typed) || typed.includes("\x03")) {
      state.mayHaveMore = true;
      if (state.stage === "prompt") state.stage = "entered";
    }
    super.onKeys(typed, inDialog, pass);
    if (state.stage === "command" && typed.includes("\x03"))
      this.listener.signal({ type: "escape", byUser: true });
  }

  protected override afterOutput(data: string): void {
    if (this.#state.isAsking) {
      this.#state.isAsking = false;
      this.listener.signal({ type: "command", stage: "quiet", question: null });
    }
    this.busyWith = null;
    let from = 0;
    if (this.#state.since === 0) this.#state.owner ??= ownerIn(data);
    for (const mark of marksIn(data, this.#state.owner ?? this.pid)) {
      if (mark.stage === "began") this.#onBegan(data.slice(from));
      else if (mark.stage === "rejected") this.#onRejected(data.length - mark.start);
      else this.#onEnded(mark.stage, mark.exitCode, data.length - mark.start);
      from = mark.end;
    }
    if (this.#state.stage !== "command" && this.#sinceEnd.length < keptChars)
      this.#sinceEnd += data.slice(from);
    this.#watchSilence();
  }

  protected override onCaughtUp(): void {
    this.#watchSilence();
  }

  protected override onExit(): void {
    clearTimeout(this.#silence);
  }

  protected override ownMemo(): PlainMemo {
    return { ...super.ownMemo(), shell: this.#state };
  }

  get #line(): string {
    const { cue, behind } = this.screen.aroundCursor();
    return cue + behind;
  }

  /** A line of our own would stay in the way of every later prompt. */
  #onRejected(tail: number): void {
    const isOurs = this.transcript?.state.typed === false && this.keys.touchedAt === null;
    if (!isOurs || this.behindAt !== null) return;
    this.#state.stage = "command";
    this.#onEnded("ended", refused, tail);
    this.#resetEditor();
  }

  /** By a signal, since a Ctrl-C could itself be read as the second key of a pair. */
  #resetEditor(): void {
    const { leader } = this;
    if (leader) this.run.signal(leader, "SIGINT");
    [this.#state.editor, this.#resetAt] = [freshEditor, this.now];
  }

  /** `rest` is the entry's output since the last mark. */
  #onBegan(rest: string): void {
    Object.assign(this.#state, { stage: "command", marksBeginnings: true });
    // It was typed ahead, while the last command still ran.
    if (!this.transcript) {
      this.transcript = Transcript.begin(this.screen, this.seq - 1, null);
      this.transcript.markTypedAhead(this.lastCue);
      this.transcript.append({ seq: this.seq, data: this.#sinceEnd + rest });
      this.listener.signal({ type: "sent" });
    } else if (this.transcript.beganBefore(this.#sinceEnd + rest)) {
      this.transcript.markTypedAhead(this.lastCue);
    }
    this.listener.signal({ type: "command", stage: "began" });
  }

  /** `tail` is how much of the entry's output belongs to the next prompt. */
  #onEnded(stage: "ready" | "ended", exitCode: number, tail: number): void {
    const state = this.#state;
    const hasRun = state.stage === "command" || !state.marksBeginnings;
    const { transcript } = this;
    Object.assign(state, { stage: "prompt", since: this.now });
    state.editor = { ...state.editor, bareLine: null };
    this.#sinceEnd = "";
    this.speaksStatus = false;
    if (stage === "ready") {
      // A line that came before the first prompt is about to be read.
      if (transcript?.state.submitted) state.stage = "entered";
      this.listener.signal({ type: "command", stage });
    } else if (state.inLines && transcript) {
      this.listener.signal({ type: "command", stage: "paused", exitCode });
    } else {
      if (transcript?.state.submitted) transcript.end(tail);
      // With nothing run, the status is that of the command before.
      const code = hasRun ? exitCode : transcript?.hasReply ? refused : 0;
      this.listener.signal({ type: "command", stage, exitCode: code });
    }
    if (!this.transcript) state.inLines = false;
  }

  #watchSilence(): void {
    if (this.#state.stage !== "command") return;
    this.#silence = this.#silence?.refresh() ?? setTimeout(() => this.#onSilence(), this.silenceMs);
  }

  #onSilence(): void {
    const state = this.#state;
    if (state.stage !== "command" || this.speaksStatus) return;
    const { cue } = this.screen.aroundCursor();
    state.isAsking = secretOrConsent.test(cue);
    // After `exec`, or at the second line of a command, a prompt comes with no mark.
    if (!state.isAsking && this.awaitsLine) {
      state.stage = "unknown";
      this.listener.signal({ type: "command", stage: "lost" });
      return;
    }
    this.busyWith = this.whyNotAtPrompt();
    const question = state.isAsking ? cue.trim().slice(-200) : null;
    this.listener.signal({ type: "command", stage: "quiet", question });
  }
}
