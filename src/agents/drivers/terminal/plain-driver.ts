import { setTimeout as delay } from "node:timers/promises";
import type { LineModes } from "../../../host/protocol.js";
import { familyOf, lineageOf } from "../../../platform/family.js";
import { foregroundGroupOf, programOf } from "../../../platform/processes.js";
import type { StatusSignal } from "../../turns/signals.js";
import type {
  Driver,
  DriverContext,
  Obstacle,
  Origin,
  Printed,
  Prompt,
  Terminal,
} from "../driver.js";
import { runsWhatItGets } from "../shell/interpreters.js";
import { InputBox, type InputBoxState } from "./input-box.js";
import { type Look, OwnPrompt, type OwnPromptState, question } from "./own-prompt.js";
import { PromptReturn, type PromptReturnState } from "./prompt-return.js";
import type { Launcher } from "./run-spec.js";
import { echoMs, TerminalDriver, userIsTyping } from "./terminal-driver.js";
import { Transcript } from "./transcript.js";
import { TypeAhead, type TypeAheadState } from "./type-ahead.js";

/** What the kernel keeps of one line, on Linux. */
const longestLineBytes = 4095;
/** How long a reading of the line modes holds: briefly to send by, and longer to wait by. */
const freshMs = 100;
const recheckMs = 1000;

const hides = (modes: LineModes | null): boolean => Boolean(modes?.collects && !modes.echoes);

export interface PlainMemo {
  prompt: OwnPromptState;
  return: PromptReturnState;
  ahead: TypeAheadState;
  collected: InputBoxState;
  lineStart: Look | null;
  unechoedAt: number | null;
  echoed: boolean;
  /** A `ShellDriver`'s own part. */
  shell?: unknown;
}

/** A shell, a REPL or any other program: prompts are lines, and the reply is what it prints. */
export class PlainDriver extends TerminalDriver<PlainMemo> implements Driver, Terminal {
  readonly hooks = false;
  readonly terminal: Terminal = this;
  readonly takesContext: boolean;
  readonly #prompt = new OwnPrompt(() => this.leader, this.inherited?.prompt);
  protected readonly silenceMs: number;
  readonly #return = new PromptReturn(this.inherited?.return);
  readonly #ahead = new TypeAhead(this.inherited?.ahead);
  /** Keys for a dialog count here too: where the kernel collects lines, they stay until an Enter. */
  readonly #collected = InputBox.from(this.inherited?.collected);
  /** Where the line that the user is typing began. */
  #lineStart = this.inherited?.lineStart ?? null;
  /** When something was last written that the program has not answered with any output. */
  #unechoedAt = this.inherited?.unechoedAt ?? null;
  protected outputAt = 0;
  #modes: { value: LineModes | null; at: number } | null = null;
  #reading: Promise<void> | null = null;
  #interrupting: Promise<void> | null = null;
  /** It has shown what is typed, so that hiding it now means a password. */
  #echoed = this.inherited?.echoed ?? false;

  constructor(context: DriverContext, origin: Origin, launcher?: Launcher) {
    super(context, origin, launcher);
    this.silenceMs = context.definition.silenceMs;
    this.takesContext = context.definition.delegable && !runsWhatItGets(context.definition);
  }

  async hasBackgroundWork(): Promise<boolean> {
    const pid = this.leader;
    if (pid === null) return false;
    const own = [pid, this.#foregroundGroup];
    return (await familyOf(lineageOf(pid))).some((other) => !own.includes(other.pid));
  }

  protected ownObstacle(): Obstacle {
    if (this.#interrupting) return this.#interrupting;
    const { now } = this;
    const unechoedMs = now - (this.#unechoedAt ?? Number.NEGATIVE_INFINITY);
    if (this.keys.halfTyped && !this.#lineIsBack()) return userIsTyping;
    if (this.speaksStatus ? this.#ahead.isPending(now) : unechoedMs < echoMs) return delay(20);
    const why = this.whyNotAtPrompt();
    if (why) return why;
    // A banner with no prompt after it may yet be followed by a login.
    const unproven = !this.#prompt.isKnown && !this.isVouchedFor && this.#look().cue === "";
    if (unproven && now - this.outputAt < this.silenceMs) return delay(20);

    const modes = this.#modes;
    const hindrance = this.#whyNotByModes();
    if (!modes || now - modes.at > (hindrance ? recheckMs : freshMs)) return this.#readModes();
    return hindrance;
  }

  submit({ prompt }: Prompt): void {
    const look = this.#look();
    const modes = this.#modes?.value ?? null;
    const tooLong = prompt.split("\n").some((line) => Buffer.byteLength(line) > longestLineBytes);
    if (tooLong && modes?.collects) {
      throw new Error(
        `this program's terminal would cut a line longer than ${longestLineBytes} bytes`,
      );
    }
    // With the kernel's echo off, a line editor may echo, and that has a prompt or takes pastes.
    const edits = !modes?.collects && (this.#prompt.cues.length > 0 || look.cue.trim() !== "");
    const echoes = !modes || modes.echoes || edits;
    this.transcript = Transcript.begin(this.screen, this.seq, prompt, echoes);
    this.#prompt.learn(look);
    this.keys.clear();
    this.#collected.clear();
    this.#ahead.entered(look.pastes ? 1 : prompt.split("\n").length, this.now);
    this.#modes = null;
    this.#return.entered(prompt.split("\n").length);
    this.#unechoedAt = this.now;
    this.write(
      look.pastes ? `\x1b[200~${prompt}\x1b[201~\r` : `${prompt.replaceAll("\n", "\r")}\r`,
    );
  }

  async takePrinted(): Promise<Printed> {
    const { transcript } = this;
    const why = this.halfTyped ? null : this.whyNotAtPrompt();
    this.transcript = null;
    const printed = (await transcript?.read(this.#prompt.cues)) ?? { prompt: "", reply: "" };
    return why ? { ...printed, doubt: `it went quiet, but ${why}` } : printed;
  }

  interrupt(): void {
    if (this.#ahead.busy && this.#hasReadAll) this.#interrupting ??= this.#interruptBySignal();
    else this.#pressCtrlC();
    this.listener.signal({ type: "interrupted" });
  }

  protected onKeys(typed: string, inDialog: boolean, pass: () => void): void {
    if (this.keys.halfTyped && this.#lineIsBack()) this.keys.forgetText();
    const { halfTyped, touchedAt } = this.keys;
    const fullScreen = this.screen.terminal.buffer.active.type !== "normal";
    // A full-screen program's keys are no prompts, and none of them stays on the line behind it.
    const elsewhere = inDialog || (fullScreen && !this.#prompt.isFullScreen);
    const submitted = this.press(typed, elsewhere);
    const began = !halfTyped && (submitted || this.keys.halfTyped);
    if (began && !elsewhere) this.#lineStart = this.#look();
    if (began && !inDialog && !fullScreen && !this.transcript?.state.submitted)
      this.transcript = Transcript.begin(this.screen, this.seq, null);
    if (this.keys.touchedAt !== touchedAt) {
      this.#unechoedAt = this.keys.touchedAt;
      this.transcript?.press(typed);
    }
    pass();
    if (!fullScreen && this.#collected.press(typed, this.now)) {
      const lines = typed.split(/[\r\n]+/).length - 1;
      if (inDialog) this.#ahead.enteredInDialog(lines, this.now);
      else this.#ahead.entered(lines, this.now);
    }
    if (!submitted || elsewhere) return;

    if (this.#lineStart) this.#prompt.learn(this.#lineStart);
    this.#lineStart = null;
    this.#return.entered(1);
    if (fullScreen) return;
    if (this.transcript) this.transcript.state.submitted = true;
    this.listener.signal({ type: "sent" });
  }

  protected onOutput(data: string, statuses: readonly StatusSignal[]): void {
    this.#unechoedAt = null;
    for (const status of statuses) this.#ahead.follow(status, this.now);
    this.outputAt = this.now;
    this.#return.follow(data, this.#prompt.cues, () => this.screen.aroundCursor().cue);
  }

  protected ownMemo(): PlainMemo {
    return {
      prompt: this.#prompt.state,
      return: this.#return.state,
      ahead: this.#ahead.state,
      collected: this.#collected.state,
      lineStart: this.#lineStart,
      unechoedAt: this.#unechoedAt,
      echoed: this.#echoed,
    };
  }

  /** The program has said that it is ready for a line. */
  protected get isVouchedFor(): boolean {
    return this.speaksStatus;
  }

  /** The program itself, and none that it started, is at a line editor or its prompt. */
  protected get awaitsLine(): boolean {
    const look = this.#look();
    const isEditing = look.pastes && !look.fullScreen && this.#prompt.isOwn(look);
    // A script's `read` may use the shell's own line editor.
    return (isEditing && !question.test(look.cue)) || this.whyNotAtPrompt() === null;
  }

  /** The prompt at which the last line was entered. */
  protected get lastCue(): string {
    return this.#prompt.state.lastCue;
  }

  /** The process group that has the terminal. Null where the system does not tell. */
  get #foregroundGroup(): number | null {
    const { leader } = this;
    return leader && foregroundGroupOf(leader);
  }

  get #hasReadAll(): boolean {
    return this.#ahead.isEmpty && !this.#collected.halfTyped;
  }

  /**
   * At a Ctrl-C the kernel throws away unread input, and also output that is on its way. That may
   * be the status that ends the turn, which the program will not say again.
   */
  async #interruptBySignal(): Promise<void> {
    const modes = await this.run.lineModes();
    this.#interrupting = null;
    if (!this.#ahead.busy) return;
    const group = this.#foregroundGroup ?? 0;
    if (modes?.signals && this.#hasReadAll && group > 1) this.run.signal(group, "SIGINT");
    else this.#pressCtrlC();
  }

  #pressCtrlC(): void {
    this.#unechoedAt = this.now;
    this.write("\x03");
    for (const line of [this.keys, this.#collected]) line.forgetText();
  }

  #look(): Look {
    const { cue, behind } = this.screen.aroundCursor();
    const { buffer, modes } = this.screen.terminal;
    return {
      group: this.#foregroundGroup,
      fullScreen: buffer.active.type !== "normal",
      pastes: modes.bracketedPasteMode,
      cue,
      behind,
    };
  }

  protected whyNotAtPrompt(): string | null {
    const look = this.#look();
    const evidence = { vouched: this.isVouchedFor, returned: this.#return.seen };
    const why = this.#prompt.whyNot(look, evidence);
    if (!why || this.#prompt.isOwn(look)) return why;
    // The first program of a pipeline may have ended.
    return `${programOf(look.group ?? 0) ?? "a command"} is running there`;
  }

  #whyNotByModes(): string | null {
    const modes = this.#modes?.value ?? null;
    if (this.#echoed && hides(modes)) return "it is hiding what is typed, as for a password";
    if (!modes?.collects || !this.#collected.halfTyped) return null;
    return modes.echoes && this.#lineIsBack() ? null : userIsTyping;
  }

  /**
   * Keys cannot tell what Ctrl-W or a recall left, or that a `q` went to a pager. The screen can
   * show the line as it began, or the bare prompt where it began at something else.
   */
  #lineIsBack(): boolean {
    const start = this.#lineStart;
    const quiet = this.now - (this.keys.touchedAt ?? 0) >= echoMs;
    if (!start || !quiet || this.#unechoedAt !== null) return false;
    const { cue, behind } = this.screen.aroundCursor();
    if (cue.trim() === "" || (behind !== "" && behind !== start.behind)) return false;
    if (cue === start.cue) return true;
    const beganElsewhere = this.#prompt.whyNot(start, { vouched: false, returned: false }) !== null;
    return beganElsewhere && this.#prompt.isBare(cue);
  }

  #readModes(): Promise<void> {
    this.#reading ??= this.run.lineModes().then((value) => {
      this.#modes = { value, at: this.now };
      this.#echoed ||= value !== null && !hides(value);
      this.#reading = null;
    });
    return this.#reading;
  }
}
