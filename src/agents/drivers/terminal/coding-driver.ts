import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { EnterKey } from "./enter-key.js";
import type { Adapter } from "../../kinds/adapter.js";
import type { Launch, LaunchListener, Obstacle, Printed } from "../driver.js";
import { echoMs, PtyLaunch, type PtyLaunchOptions, userIsTyping } from "./terminal-driver.js";
import { Transcript } from "./transcript.js";
import type { StatusSignal } from "../../turns/turn-machine.js";

/** A second interrupt this soon ends Hermes, and opens a menu in the others. */
const doubleInterruptMs = 2500;
/** A status comes before the frame that goes with it. */
const frameLagMs = 50;
/** How long to hold prompts back for a popup that a hook has foretold. */
const popupLagMs = 3000;
/** Time for a hook to arrive after the agent has drawn its idle input box. */
const idleBoxMs = 2500;
/** Where the box looks the same during a turn, a spinner or a clock would have moved by now. */
const stillScreenMs = 10_000;

/** A coding agent: prompts go into its input box, and its hooks say what came of them. */
export class CodingLaunch extends PtyLaunch implements Launch {
  readonly hooks = true;
  /** From a paste until the agent confirms that it took the prompt. */
  #enter: EnterKey | null = null;
  /** Set until the agent has begun our prompt's turn. An interrupt before that would stop nothing. */
  #starting: { interrupt: boolean } | null = null;
  #saysWorking = false;
  /** Our last prompt may be sitting in the input box, and the user has not touched it since. */
  #leftover = false;
  #boxShown = false;
  #hookHeard = false;
  #popup: string | null = null;
  /** Until then the screen may be out of date. */
  #unsettledUntil = 0;
  #resting: NodeJS.Timeout | undefined;
  #interruptedAt = Number.NEGATIVE_INFINITY;

  constructor(
    options: PtyLaunchOptions,
    listener: LaunchListener,
    private readonly adapter: Adapter,
  ) {
    super(options, listener, adapter);
  }

  get hasBackgroundWork(): boolean {
    return this.adapter.showsBackgroundWork?.(this.screen) ?? false;
  }

  obstacle(): Obstacle {
    if (this.adapter.readyAtFirstHook && !this.#hookHeard) return "it is starting";
    const now = performance.now();
    if (now < this.#unsettledUntil) return delay(frameLagMs);

    // Keys alone cannot tell: Enter may have opened a picker or added a line.
    const clearing = "clearing its input box";
    const { touchedAt } = this.keys;
    if (touchedAt !== null && now - touchedAt < echoMs)
      return this.#leftover ? clearing : userIsTyping;
    const box = this.adapter.inputBox(this.screen);
    if (box === null) return "its input box is not showing";
    if (box === "empty") {
      this.keys.clear();
      this.#leftover = false;
      return null;
    }
    if (!this.#leftover) return touchedAt === null ? "its input box is not empty" : userIsTyping;
    // An early interrupt puts the prompt back in the box, and the next would be glued to it.
    this.keys.touchedAt = now;
    this.pty.write(this.adapter.clearInputKeys);
    return clearing;
  }

  submit(prompt: string): void {
    this.transcript = new Transcript(this.screen, prompt);
    this.pty.write(this.adapter.enter(prompt));
    this.#enter = new EnterKey(
      { state: () => this.adapter.inputBox(this.screen), pressEnter: () => this.pty.write("\r") },
      this.adapter.pasteWindowMs ?? 0,
    );
    this.#leftover = true;
    this.#starting = { interrupt: false };
    this.#interruptedAt = Number.NEGATIVE_INFINITY;
    // Silent hooks are then a fault, and no choice of the user's.
    if (!existsSync(process.execPath)) this.listener.signal({ type: "hooked" });
  }

  takePrinted(): Printed {
    const printed = this.transcript?.read() ?? { prompt: "", reply: "" };
    this.forgetPrinted();
    return { ...printed, doubt: "its hooks are off, so the reply is what it drew on its screen" };
  }

  override forgetPrinted(): undefined {
    this.#endSubmit();
    return super.forgetPrinted();
  }

  interrupt(): void {
    if (this.#enter?.presses === 0) {
      this.#withhold("interrupted", "it was interrupted first");
    } else if (this.#starting) {
      this.#enter?.stop();
      this.#starting.interrupt = true;
    } else if (performance.now() - this.#interruptedAt >= doubleInterruptMs) {
      this.#interruptedAt = performance.now();
      this.pty.write(this.adapter.interruptKeys);
      this.listener.signal({ type: "escape", byUser: false });
    }
  }

  protected onKeys(typed: string, inDialog: boolean, pass: () => void): void {
    const { touchedAt } = this.keys;
    this.press(typed, inDialog);
    if (this.keys.touchedAt !== touchedAt) {
      this.#enter?.hurry();
      this.#enter?.stop();
      this.#leftover = false;
      if (this.#enter?.presses === 0) this.#withhold("failed", "something covered its input box");
    }
    pass();
    if (typed === this.adapter.interruptKeys)
      this.listener.signal({ type: "escape", byUser: true });
  }

  protected onOutput(_: string, statuses: readonly StatusSignal[]): void {
    if (statuses.length > 0) this.#distrustScreen(frameLagMs);
    for (const status of statuses) {
      status.unprovoked = this.#leftover && this.#interruptedAt === Number.NEGATIVE_INFINITY;
      if (status.id !== "") continue;
      this.#saysWorking = status.state === "working";
      if (this.#saysWorking) this.#onTaken();
    }
    this.#enter?.look();
    this.#watchForPopup();
    if (!this.speaksStatus) this.#watchBox();
  }

  protected override onHook(payload: unknown): unknown {
    const call = this.adapter.translate(payload);
    const has = (wanted: string): boolean => call.signals.some(({ type }) => type === wanted);
    this.#hookHeard = true;
    this.#resting?.refresh();
    if (has("reply")) this.#leftover = false;
    if (call.popupFollows) this.#distrustScreen(popupLagMs);
    this.listener.signal({ type: "hooked" });
    const answer = this.listener.hook(call);
    if (has("prompt")) this.#onTaken();
    return answer;
  }

  protected override onExit(): void {
    this.#endSubmit();
    clearTimeout(this.#resting);
  }

  #onTaken(): void {
    this.#enter?.stop();
    this.#enter = null;
    // Pi calls its hook some time before it starts to work.
    if (this.speaksStatus && !this.#saysWorking) return;
    // The signal that brought this has to reach the turn first.
    if (this.#starting?.interrupt) queueMicrotask(() => this.interrupt());
    this.#starting = null;
  }

  #withhold(status: "interrupted" | "failed", message: string): void {
    this.#endSubmit();
    // The paste may not show yet.
    this.#distrustScreen(echoMs);
    this.listener.signal({ type: "withheld", status, message });
  }

  #endSubmit(): void {
    this.#enter?.stop();
    this.#enter = null;
    this.#starting = null;
  }

  #distrustScreen(forMs: number): void {
    this.#unsettledUntil = Math.max(this.#unsettledUntil, performance.now() + forMs);
  }

  #watchForPopup(): void {
    const message = this.adapter.popup?.(this.screen) ?? null;
    if (message === this.#popup) return;
    this.#popup = message;
    this.#unsettledUntil = performance.now() + frameLagMs;
    this.listener.signal({ type: "popup", message });
  }

  /** With no status, the input box is all that shows an agent to be ready, or to have given up. */
  #watchBox(): void {
    const box = this.adapter.inputBox(this.screen);
    if (box === null || !this.adapter.boxMeansIdle) {
      clearTimeout(this.#resting);
      this.#resting = undefined;
    }
    if (box === null) return;
    this.#resting ??= setTimeout(
      () => this.listener.signal({ type: "rested" }),
      this.adapter.boxMeansIdle ? idleBoxMs : stillScreenMs,
    );
    if (this.#boxShown || box !== "empty") return;
    this.#boxShown = true;
    this.listener.signal({ type: "ready" });
  }
}
