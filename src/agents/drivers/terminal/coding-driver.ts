import { setTimeout as delay } from "node:timers/promises";
import type { Adapter } from "../../kinds/adapter.js";
import { profileOf } from "../../kinds/profiles.js";
import { type OpenRequest, OpenRequests } from "../../permissions/open-requests.js";
import type { StatusSignal } from "../../turns/signals.js";
import type {
  BypassGrant,
  Driver,
  DriverContext,
  Obstacle,
  Origin,
  Printed,
  Prompt,
  Requests,
  Terminal,
} from "../driver.js";
import { EnterKey } from "./enter-key.js";
import { hasClick } from "./input-box.js";
import { echoMs, later, TerminalDriver, userIsTyping } from "./terminal-driver.js";
import { Transcript } from "./transcript.js";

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

interface CodingState {
  /** Set until the agent has begun our prompt's turn. An interrupt before that would stop nothing. */
  starting: { interrupt: boolean } | null;
  saysWorking: boolean;
  /** Our last prompt may be sitting in the input box, and the user has not touched it since. */
  leftover: boolean;
  boxShown: boolean;
  hookHeard: boolean;
  popup: string | null;
  interruptedAt: number | null;
}

interface CodingMemo extends CodingState {
  /** How often Enter has been pressed for a prompt that may need it again. */
  presses: number | null;
  requests?: OpenRequest[];
}

const fresh: CodingState = {
  starting: null,
  saysWorking: false,
  leftover: false,
  boxShown: false,
  hookHeard: false,
  popup: null,
  interruptedAt: null,
};

/** A coding agent: prompts go into its input box, and its hooks say what came of them. */
export class CodingDriver extends TerminalDriver<CodingMemo> implements Driver, Terminal {
  readonly hooks = true;
  readonly hookAdvice: string;
  readonly terminal: Terminal = this;
  readonly #requests: OpenRequests;
  readonly #state: CodingState = { ...fresh, ...this.inherited };
  /** From a paste until the agent confirms that it took the prompt. */
  #enter: EnterKey | null = null;
  /** Until then the screen may be out of date. */
  #unsettledUntil = 0;
  #resting: NodeJS.Timeout | undefined;
  /** An interrupt that fell due while this was catching up. */
  #owesInterrupt = false;
  /** From our prompt until a hook reports it, or its turn ends. */
  #awaitsPromptHook = false;
  #interruptAgain: NodeJS.Timeout | undefined;

  constructor(
    context: DriverContext,
    origin: Origin,
    private readonly adapter: Adapter,
  ) {
    super(context, origin, adapter);
    const id = context.instance.definitionId;
    const profile = profileOf(context.definition.kind);
    this.hookAdvice = profile?.loadSetup
      ? `${profile.name} has none until you run \`flickmux agents setup ${id}\``
      : "see `flickmux doctor`";
    const presses = this.inherited?.presses ?? null;
    if (presses !== null) this.#enter = this.#enterKey(presses);
    const { run, screen, listener } = this;
    const asker = {
      run,
      screen,
      isBlocked: listener.isBlocked,
      type: (keys: string) => this.type(keys),
      changed: listener.requestChanged,
    };
    this.#requests = new OpenRequests(adapter, asker, this.inherited?.requests);
  }

  get requests(): Requests {
    return {
      offered: this.behindAt === null ? this.#requests.offered : null,
      hearOut: () => this.hearOut(),
      answer: (allow) => {
        this.listener.acted();
        return this.#requests.answer(allow);
      },
    };
  }

  /** A key has to be heard before an Enter that is due, and not some time after it. */
  override openBypass(holder: object, onKeys: (typed: string) => void): BypassGrant | null {
    return this.#enter && !this.#enter.isStopped ? null : super.openBypass(holder, onKeys);
  }

  async hasBackgroundWork(): Promise<boolean> {
    return this.adapter.showsBackgroundWork?.(this.screen) ?? false;
  }

  protected ownObstacle(): Obstacle {
    if (this.adapter.readyAtFirstHook && !this.#state.hookHeard) return "it is starting";
    const { now } = this;
    if (now < this.#unsettledUntil) return delay(frameLagMs);

    // Keys alone cannot tell: Enter may have opened a picker or added a line.
    const clearing = "clearing its input box";
    const { touchedAt } = this.keys;
    if (touchedAt !== null && now - touchedAt < echoMs)
      return this.#state.leftover ? clearing : userIsTyping;
    const box = this.adapter.inputBox(this.screen);
    if (box === null) return "its input box is not showing";
    if (box === "empty") {
      this.keys.clear();
      this.#state.leftover = false;
      return null;
    }
    if (!this.#state.leftover)
      return touchedAt === null ? "its input box is not empty" : userIsTyping;
    // An early interrupt puts the prompt back in the box, and the next would be glued to it.
    this.keys.state.touchedAt = now;
    this.write(this.adapter.clearInputKeys);
    return clearing;
  }

  submit({ prompt }: Prompt): void {
    this.transcript = Transcript.begin(this.screen, this.seq, prompt);
    this.write(this.adapter.enter(prompt));
    this.#enter = this.#enterKey(0);
    this.#state.leftover = true;
    this.#state.starting = { interrupt: false };
    this.#state.interruptedAt = null;
    this.#awaitsPromptHook = true;
  }

  async takePrinted(): Promise<Printed> {
    const { transcript } = this;
    this.forgetPrinted();
    const printed = (await transcript?.read()) ?? { prompt: "", reply: "" };
    return { ...printed, doubt: "its hooks are off, so the reply is what it drew on its screen" };
  }

  override forgetPrinted(): void {
    this.#endSubmit();
    super.forgetPrinted();
  }

  interrupt(): void {
    if (this.#enter?.presses === 0) {
      this.#withhold("interrupted", "it was interrupted first");
    } else if (this.#state.starting) {
      this.#enter?.stop();
      this.#state.starting.interrupt = true;
    } else if (
      this.adapter.takesRepeatedInterrupts ||
      this.now - (this.#state.interruptedAt ?? -Infinity) >= doubleInterruptMs
    ) {
      this.#state.interruptedAt = this.now;
      this.write(this.adapter.interruptKeys);
      this.#requests.onKeys();
      this.listener.signal({ type: "escape", byUser: false });
    }
  }

  protected onKeys(typed: string, inDialog: boolean, pass: () => void): void {
    const { touchedAt } = this.keys;
    this.press(typed, inDialog);
    const hasTyped = this.keys.touchedAt !== touchedAt;
    // Claude Code's dialogs take a click for an answer.
    if (hasTyped || hasClick(typed)) this.#requests.onKeys();
    if (hasTyped) {
      this.#enter?.hurry();
      this.#enter?.stop();
      this.#state.leftover = false;
      if (this.#enter?.presses === 0) this.#withhold("failed", "something covered its input box");
    }
    pass();
    if (typed === this.adapter.interruptKeys)
      this.listener.signal({ type: "escape", byUser: true });
  }

  protected onOutput(_: string, statuses: readonly StatusSignal[]): void {
    if (statuses.length > 0) this.#distrustScreen(frameLagMs);
    for (const status of statuses) {
      status.unprovoked = this.#state.leftover && this.#state.interruptedAt === null;
      if (status.id !== "") continue;
      this.#state.saysWorking = status.state === "working";
      if (this.#state.saysWorking) this.#onTaken();
    }
    if (this.behindAt === null) this.#look();
  }

  protected override afterOutput(): void {
    this.#requests.review();
  }

  protected override onHold(call: number, held: boolean): void {
    this.#requests.onHold(call, held);
    this.#requests.review();
  }

  protected override onCaughtUp(): void {
    this.#requests.review();
    if (this.#owesInterrupt) queueMicrotask(() => this.#owesInterrupt && this.interrupt());
    queueMicrotask(() => this.#look());
  }

  protected ownMemo(): CodingMemo {
    const presses = this.#enter && !this.#enter.isStopped ? this.#enter.presses : null;
    return { ...this.#state, presses, requests: this.#requests.memo };
  }

  protected override onHook(payload: unknown): unknown {
    const call = this.adapter.translate(payload);
    const has = (wanted: string): boolean => call.signals.some(({ type }) => type === wanted);
    this.#state.hookHeard = true;
    this.#resting?.refresh();
    if (has("reply")) this.#state.leftover = false;
    if (call.popupFollows) this.#distrustScreen(popupLagMs);
    this.listener.signal({ type: "hooked" });
    const answer = this.listener.hook(call);
    if (has("prompt")) this.#onPromptHook();
    const isHeld = this.#requests.onHook(this.seq, call, this.speaksStatus);
    this.#requests.review();
    return isHeld ? later : answer;
  }

  protected override onExit(): void {
    this.#endSubmit();
    clearTimeout(this.#resting);
    this.#requests.end();
  }

  #look(): void {
    this.#enter?.look();
    this.#watchForPopup();
    if (!this.speaksStatus) this.#watchBox();
  }

  #enterKey(presses: number): EnterKey {
    const box = {
      // What is yet to be heard of may be that the prompt was taken.
      state: () => (this.behindAt === null ? this.adapter.inputBox(this.screen) : null),
      pressEnter: () => this.write("\r"),
    };
    return new EnterKey(box, this.adapter.pasteWindowMs ?? 0, presses);
  }

  #onPromptHook(): void {
    // Codex says `working` before its turn exists, and may lose an interrupt that comes in between.
    if (this.#awaitsPromptHook && this.#state.interruptedAt !== null)
      this.#interruptAgain = setTimeout(() => this.interrupt(), doubleInterruptMs + frameLagMs);
    this.#awaitsPromptHook = false;
    this.#onTaken();
  }

  #onTaken(): void {
    this.#enter?.stop();
    this.#enter = null;
    // Pi calls its hook some time before it starts to work.
    if (this.speaksStatus && !this.#state.saysWorking) return;
    const wanted = this.#state.starting?.interrupt ?? false;
    if (this.behindAt !== null) this.#owesInterrupt ||= wanted;
    // The signal that brought this has to reach the turn first.
    else if (wanted) queueMicrotask(() => this.interrupt());
    this.#state.starting = null;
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
    this.#state.starting = null;
    this.#owesInterrupt = false;
    this.#awaitsPromptHook = false;
    clearTimeout(this.#interruptAgain);
  }

  #distrustScreen(forMs: number): void {
    this.#unsettledUntil = Math.max(this.#unsettledUntil, this.now + forMs);
  }

  #watchForPopup(): void {
    const message = this.adapter.popup?.(this.screen) ?? null;
    if (message === this.#state.popup) return;
    this.#state.popup = message;
    this.#unsettledUntil = this.now + frameLagMs;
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
    if (this.#state.boxShown || box !== "empty") return;
    this.#state.boxShown = true;
    this.listener.signal({ type: "ready" });
  }
}
