import type { Run, RunListener } from "../../../host/host.js";
import type { Entry } from "../../../host/protocol.js";
import { now } from "../../../platform/clock.js";
import { terminalHolderOf } from "../../../platform/processes.js";
import { toFailure } from "../../../protocol/errors.js";
import type { Traits } from "../../../protocol/traits.js";
import { plainKeys } from "../../../screen/keys.js";
import type { Screen, Size, Snapshot } from "../../../screen/screen.js";
import { statusesIn } from "../../../screen/status-sequence.js";
import type { StatusSignal } from "../../turns/signals.js";
import type { BypassGrant, DriverContext, DriverListener, Obstacle, Origin } from "../driver.js";
import { Bypass } from "./bypass.js";
import { InputBox, type InputBoxState, isPlainText } from "./input-box.js";
import { type Launcher, runSpecOf } from "./run-spec.js";
import { parseStatus } from "./status.js";
import { Suspension } from "./suspension.js";
import { Transcript, type TranscriptState } from "./transcript.js";

/** What `onHook` returns for a call that is to be answered later. */
export const later = Symbol("later");
/** Time for a key to show on the screen. */
export const echoMs = 300;
export { userIsTyping } from "../../../protocol/unsent.js";

interface TerminalMemo<Own> {
  run: string;
  /** The last entry that the rest accounts for. */
  seq: number;
  speaksStatus: boolean;
  keys: InputBoxState;
  transcript: TranscriptState | null;
  own: Own;
}

/**
 * What every agent in a terminal has: its run in the host, a copy of its screen, and its status.
 * Entries that it missed come with the screen as it is now, and are only listened to.
 */
export abstract class TerminalDriver<Own> {
  behindAt: number | null = null;
  /** The last entry that the screen shows. */
  drawn = 0;
  protected readonly screen: Screen;
  protected readonly listener: DriverListener;
  protected readonly run: Run;
  protected readonly keys: InputBox;
  /** The subclass's part of the checkpoint that this was made from. */
  protected readonly inherited: Own | undefined;
  protected transcript: Transcript | null = null;
  protected speaksStatus = false;
  /** The last entry that has been acted on. */
  protected seq = 0;
  readonly #bypass: Bypass;
  readonly #suspension: Suspension;
  /** The last entry that has come. */
  #read = 0;
  #exited = false;
  /** While its spec is being made, silence is no sign that it is ready. */
  #unspawned: Promise<void> | null = null;

  constructor(context: DriverContext, origin: Origin, launcher?: Launcher) {
    this.screen = context.screen;
    this.listener = context.listener;
    const listener: RunListener = {
      screen: (seq, snapshot) => this.#onScreen(seq, snapshot),
      entry: (entry) => this.#onEntry(entry),
      lost: () => this.#onExit("the process that held its terminal died", null, true),
    };
    if ("env" in origin) {
      this.keys = new InputBox();
      const spec = runSpecOf(context, origin, launcher);
      this.run = context.host.spawn(spec, listener);
      if (spec instanceof Promise)
        this.#unspawned = this.run.spawned.then(() => {
          this.#unspawned = null;
        });
    } else {
      const memo = origin.memo as TerminalMemo<Own>;
      this.seq = memo.seq;
      this.speaksStatus = memo.speaksStatus;
      this.keys = InputBox.from(memo.keys);
      this.transcript =
        memo.transcript && new Transcript(memo.transcript, origin.turn?.prompt ?? null);
      this.inherited = memo.own;
      this.behindAt = 0;
      this.#read = this.#neededAfter;
      const run = context.host.attach(memo.run, this.#read, listener);
      if (!run) throw new Error("the service ended first");
      this.run = run;
    }
    this.#bypass = new Bypass(context.host, this.run);
    this.#suspension = new Suspension(this.run);
  }

  get pid(): number | null {
    return this.run.pid;
  }

  get spawned(): Promise<void> {
    return this.run.spawned;
  }

  get halfTyped(): boolean {
    return this.keys.halfTyped;
  }

  forgetPrinted(): void {
    this.transcript = null;
  }

  obstacle(): Obstacle {
    const pending = this.#unspawned ?? this.#suspension.pending;
    return pending ?? this.ownObstacle() ?? this.hearOut() ?? this.makeReady();
  }

  type(data: string | Uint8Array): void {
    const sent = typeof data === "string" ? data : Buffer.from(data).toString();
    this.#follow(sent, () => this.run.write(data));
  }

  openBypass(holder: object, onKeys: (typed: string) => void): BypassGrant | null {
    return this.#exited || this.behindAt !== null ? null : this.#bypass.open(holder, onKeys);
  }

  resize(size: Size): void {
    this.run.resize(size);
  }

  describe(traits: Traits): void {
    this.run.describe(traits);
  }

  setSuspended(suspended: boolean): void {
    this.#suspension.stop();
    const { leader } = this;
    if (leader) this.run.signal(leader, suspended ? "SIGSTOP" : "SIGCONT");
  }

  stop(): void {
    this.run.stop();
  }

  checkpoint(): TerminalMemo<Own> {
    if (this.#exited) this.run.forget();
    else this.run.trim(this.#neededAfter);
    const { seq, speaksStatus } = this;
    const transcript = this.transcript?.state ?? null;
    const own = this.ownMemo();
    return { run: this.run.id, seq, speaksStatus, keys: this.keys.state, transcript, own };
  }

  /** The program itself. `pid` may be that of what a wrapper has put around it. */
  protected get leader(): number | null {
    return this.pid && terminalHolderOf(this.pid);
  }

  /** The time of what is being reported. */
  protected get now(): number {
    return this.behindAt ?? now();
  }

  protected write(data: string | Uint8Array): void {
    this.run.write(data);
    this.listener.acted();
  }

  protected hearOut(): Promise<void> | null {
    return this.#bypass.shut();
  }

  /** Follows the user's keys. Returns whether they submitted a line that had text on it. */
  protected press(typed: string, inDialog: boolean): boolean {
    const { halfTyped } = this.keys;
    const submitted = this.keys.press(typed, now());
    if (inDialog && !halfTyped) this.keys.forgetText();
    return submitted;
  }

  protected abstract ownMemo(): Own;
  protected abstract ownObstacle(): Obstacle;
  /** The last step before a prompt, when no key of the user's can be on its way. */
  protected makeReady(): Obstacle {
    return null;
  }
  /** They are in their plain form. `pass` writes them to the program, unless it has had them. */
  protected abstract onKeys(typed: string, inDialog: boolean, pass: () => void): void;
  /** The output is on the screen, and its statuses are about to be signalled. */
  protected abstract onOutput(data: string, statuses: readonly StatusSignal[]): void;
  /** Its statuses have been signalled. */
  protected afterOutput(_data: string): void {}
  protected onHook(_payload: unknown): unknown {
    return undefined;
  }
  protected onHold(_call: number, _held: boolean): void {}
  protected onCaughtUp(): void {}
  protected onExit(): void {}

  get #neededAfter(): number {
    return this.transcript?.state.after ?? this.seq;
  }

  #follow(sent: string, write: () => void): void {
    const typed = plainKeys(sent);
    const inDialog = this.listener.isBlocked();
    // More text on a line that has some changes nothing that the next service goes by.
    const isMore = typed === "" || (this.keys.halfTyped && !inDialog && isPlainText(typed));
    this.onKeys(typed, inDialog, () => {
      write();
      if (!isMore) this.listener.acted();
    });
    this.#suspension.onKeys(typed);
  }

  #onBypassed(sent: string): void {
    this.#follow(sent, () => {});
    this.#bypass.onKeys(sent);
  }

  async #onScreen(seq: number, snapshot: Snapshot): Promise<void> {
    this.behindAt ??= 0;
    await this.screen.load(snapshot);
    if (this.#exited) return;
    this.drawn = seq;
    this.listener.repaint();
    this.#seeIfCaughtUp();
  }

  #onEntry(entry: Entry): void {
    this.#read = entry.seq;
    if (entry.seq > this.seq) this.#actOn(entry);
    // The checkpoint has all of these but the transcript's text.
    else if (entry.type === "output") this.transcript?.append(entry);
    this.#seeIfCaughtUp();
  }

  #actOn(entry: Entry): void {
    if (this.behindAt !== null) {
      // A silence before it may have ended the turn.
      this.behindAt = entry.at;
      this.listener.signal({ type: "tick" });
    }
    this.seq = entry.seq;
    if (entry.type === "output") this.#onOutput(entry);
    else if (entry.type === "hook") this.#onHook(entry.seq, entry.payload);
    else if (entry.type === "held" || entry.type === "released")
      this.onHold(entry.call, entry.type === "held");
    else if (entry.type === "typed") this.#onBypassed(entry.keys);
    else if (entry.type === "shut") this.#bypass.onShut(entry.ticket);
    else if (entry.type === "exit") this.#onExit(entry.reason, entry.code, false);
  }

  #onOutput(entry: Extract<Entry, { type: "output" }>): void {
    const { data } = entry;
    if (entry.seq > this.drawn) {
      this.drawn = entry.seq;
      this.listener.output(data);
      this.screen.write(data);
    }
    this.transcript?.append(entry);
    const statuses = statusesIn(data).flatMap((body) => {
      const status = parseStatus(body);
      this.speaksStatus = status?.state !== "clear" || status.id !== "";
      return status ?? [];
    });
    this.onOutput(data, statuses);
    for (const signal of [...statuses, { type: "output" } as const]) this.listener.signal(signal);
    this.afterOutput(data);
  }

  #onHook(seq: number, payload: string): void {
    try {
      const answer = this.onHook(JSON.parse(payload));
      const give = (given: unknown): void => this.run.answer(seq, JSON.stringify(given) ?? "");
      if (answer instanceof Promise) answer.then(give).catch(console.error);
      else if (answer !== later) give(answer);
    } catch (error) {
      // A parser's message would quote the payload, and prompts stay out of the log.
      const cause = error instanceof SyntaxError ? "not JSON" : toFailure(error).message;
      console.error(`A hook failed: ${cause}`);
      this.run.answer(seq, "");
    }
  }

  #seeIfCaughtUp(): void {
    if (this.behindAt === null || this.#exited || this.#read < this.drawn) return;
    this.onCaughtUp();
    // What fell due since the last entry.
    this.behindAt = now();
    this.listener.signal({ type: "tick" });
    this.behindAt = null;
    this.listener.caughtUp();
  }

  #onExit(reason: string, code: number | null, lost: boolean): void {
    if (this.#exited) return;
    this.#exited = true;
    this.#suspension.stop();
    this.#bypass.onShut();
    this.onExit();
    this.listener.exit(reason, code, lost);
  }
}
