import { setTimeout as delay } from "node:timers/promises";
import { familyOf } from "../../../platform/processes.js";
import { InputBox } from "./input-box.js";
import type { Launch, LaunchListener, Obstacle, Printed } from "../driver.js";
import { type Look, OwnPrompt } from "./own-prompt.js";
import { PromptReturn } from "./prompt-return.js";
import type { LineModes } from "../../../host/process/pty.js";
import { echoMs, PtyLaunch, type PtyLaunchOptions, userIsTyping } from "./terminal-driver.js";
import { Transcript } from "./transcript.js";
import type { StatusSignal } from "../../turns/turn-machine.js";
import { TypeAhead } from "./type-ahead.js";

/** What the kernel keeps of one line, on Linux. */
const longestLineBytes = 4095;
/** How long a reading of the line modes holds: briefly to send by, and longer to wait by. */
const freshMs = 100;
const recheckMs = 1000;

const hides = (modes: LineModes | null): boolean => Boolean(modes?.collects && !modes.echoes);

/** A shell, a REPL or any other program: prompts are lines, and the reply is what it prints. */
export class PlainLaunch extends PtyLaunch implements Launch {
  readonly hooks = false;
  readonly #prompt = new OwnPrompt(this.pid);
  readonly #silenceMs: number;
  readonly #return = new PromptReturn();
  readonly #ahead = new TypeAhead();
  /** Keys for a dialog count here too: where the kernel collects lines, they stay until an Enter. */
  readonly #collected = new InputBox();
  /** Where the line that the user is typing began. */
  #lineStart: Look | null = null;
  /** When something was last written that the program has not answered with any output. */
  #unechoedAt: number | null = null;
  #outputAt = 0;
  #modes: { value: LineModes | null; at: number } | null = null;
  #reading: Promise<void> | null = null;
  #interrupting: Promise<void> | null = null;
  /** It has shown what is typed, so that hiding it now means a password. */
  #echoed = false;

  constructor(options: PtyLaunchOptions, listener: LaunchListener) {
    super(options, listener);
    this.#silenceMs = options.definition.silenceMs;
  }

  get hasBackgroundWork(): boolean {
    return [...familyOf(this.pid).keys()].some(
      (pid) => pid !== this.pid && pid !== this.pty.foregroundGroup,
    );
  }

  obstacle(): Obstacle {
    if (this.#interrupting) return this.#interrupting;
    const now = performance.now();
    const unechoedMs = now - (this.#unechoedAt ?? Number.NEGATIVE_INFINITY);
    if (this.keys.halfTyped && !this.#lineIsBack()) return userIsTyping;
    if (this.speaksStatus ? this.#ahead.isPending(now) : unechoedMs < echoMs) return delay(20);
    const why = this.#whyNotAtPrompt();
    if (why) return why;
    // A banner with no prompt after it may yet be followed by a login.
    const unproven = !this.#prompt.isKnown && !this.speaksStatus && this.#look().cue === "";
    if (unproven && now - this.#outputAt < this.#silenceMs) return delay(20);

    const modes = this.#modes;
    const hindrance = this.#whyNotByModes();
    if (!modes || now - modes.at > (hindrance ? recheckMs : freshMs)) return this.#readModes();
    return hindrance;
  }

  submit(prompt: string): void {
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
    this.transcript = new Transcript(this.screen, prompt, !modes || modes.echoes || edits);
    this.#prompt.learn(look);
    this.keys.clear();
    this.#collected.clear();
    this.#ahead.entered(look.pastes ? 1 : prompt.split("\n").length, performance.now());
    this.#modes = null;
    this.#return.entered(prompt.split("\n").length);
    this.#unechoedAt = performance.now();
    this.pty.write(
      look.pastes ? `\x1b[200~${prompt}\x1b[201~\r` : `${prompt.replaceAll("\n", "\r")}\r`,
    );
  }

  takePrinted(): Printed {
    const why = this.#whyNotAtPrompt();
    const printed = this.transcript?.read(this.#prompt.cues) ?? { prompt: "", reply: "" };
    this.transcript = null;
    return why && !this.halfTyped ? { ...printed, doubt: `it went quiet, but ${why}` } : printed;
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
    if (began && !inDialog && !fullScreen && !this.transcript?.submitted)
      this.transcript = new Transcript(this.screen, null);
    if (this.keys.touchedAt !== touchedAt) {
      this.#unechoedAt = this.keys.touchedAt;
      this.transcript?.press(typed);
    }
    pass();
    if (!fullScreen && this.#collected.press(typed, performance.now())) {
      const lines = typed.split(/[\r\n]+/).length - 1;
      if (inDialog) this.#ahead.enteredInDialog(lines, performance.now());
      else this.#ahead.entered(lines, performance.now());
    }
    if (!submitted || elsewhere) return;

    if (this.#lineStart) this.#prompt.learn(this.#lineStart);
    this.#lineStart = null;
    this.#return.entered(1);
    if (fullScreen) return;
    if (this.transcript) this.transcript.submitted = true;
    this.listener.signal({ type: "sent" });
  }

  protected onOutput(data: string, statuses: readonly StatusSignal[]): void {
    this.#unechoedAt = null;
    for (const status of statuses) this.#ahead.follow(status, performance.now());
    this.#outputAt = performance.now();
    this.#return.follow(data, this.#prompt.cues, () => this.screen.aroundCursor().cue);
  }

  get #hasReadAll(): boolean {
    return this.#ahead.isEmpty && !this.#collected.halfTyped;
  }

  /**
   * At a Ctrl-C the kernel throws away unread input, and also output that is on its way. That may
   * be the status that ends the turn, which the program will not say again.
   */
  async #interruptBySignal(): Promise<void> {
    const modes = await this.pty.lineModes();
    this.#interrupting = null;
    if (!this.#ahead.busy) return;
    const signalled = modes?.signals && this.#hasReadAll && this.pty.signalInterrupt();
    if (!signalled) this.#pressCtrlC();
  }

  #pressCtrlC(): void {
    this.#unechoedAt = performance.now();
    this.pty.write("\x03");
    for (const line of [this.keys, this.#collected]) line.forgetText();
  }

  #look(): Look {
    const { cue, behind } = this.screen.aroundCursor();
    const { buffer, modes } = this.screen.terminal;
    return {
      group: this.pty.foregroundGroup,
      fullScreen: buffer.active.type !== "normal",
      pastes: modes.bracketedPasteMode,
      cue,
      behind,
    };
  }

  #whyNotAtPrompt(): string | null {
    const look = this.#look();
    const evidence = { vouched: this.speaksStatus, returned: this.#return.seen };
    const why = this.#prompt.whyNot(look, evidence);
    return why && !this.#prompt.isOwn(look) ? `${this.pty.foregroundName} is running there` : why;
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
    const quiet = performance.now() - (this.keys.touchedAt ?? 0) >= echoMs;
    if (!start || !quiet || this.#unechoedAt !== null) return false;
    const { cue, behind } = this.screen.aroundCursor();
    if (cue.trim() === "" || (behind !== "" && behind !== start.behind)) return false;
    if (cue === start.cue) return true;
    const beganElsewhere = this.#prompt.whyNot(start, { vouched: false, returned: false }) !== null;
    return beganElsewhere && this.#prompt.isBare(cue);
  }

  #readModes(): Promise<void> {
    this.#reading ??= this.pty.lineModes().then((value) => {
      this.#modes = { value, at: performance.now() };
      this.#echoed ||= value !== null && !hides(value);
      this.#reading = null;
    });
    return this.#reading;
  }
}
