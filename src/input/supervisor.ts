import { EventEmitter } from "node:events";
import { isDeepStrictEqual } from "node:util";
import type { GesturesConfig } from "../config/gestures.js";
import { shouldMove } from "../platform/display.js";
import type { DisplaySource } from "../protocol/display.js";
import { hasCode, toFailure } from "../protocol/errors.js";
import type { GestureMessage } from "../protocol/gestures.js";
import type { Display } from "../protocol/methods.js";
import type { InputStatus } from "../protocol/state.js";
import type { ServiceEndpoints } from "../transport/endpoints.js";
import { InputProcess, unavailable } from "./input-process.js";
import type { InputMode, MouseHookStatus, Question, Reflex, Sight } from "./messages.js";

const firstRestartMs = 100;
const slowestRestartMs = 10_000;
/** A process that lasted this long was healthy, so the next failure starts the back-off afresh. */
const healthyAfterMs = 5000;

/** Runs the input process, restarts it with back-off, and passes on its gestures. */
export class Supervisor extends EventEmitter<{
  gesture: [GestureMessage, Sight | undefined];
  /** The hint wants `showQuestion`. */
  question: [];
  reflex: [Reflex];
  status: [InputStatus];
}> {
  #status: InputStatus = {
    backend: "none",
    pid: null,
    reason: "starting",
    lacks: [],
    paused: false,
  };
  #mode: InputMode = { paused: false, recording: false, focus: "none" };
  #process: InputProcess | null = null;
  #configured: Promise<unknown> = Promise.resolve();
  #restart: NodeJS.Timeout | undefined;
  #restartMs = firstRestartMs;
  #stopped = false;

  constructor(
    private readonly endpoints: ServiceEndpoints,
    private readonly config: () => GesturesConfig,
    public display: Display,
  ) {
    super();
  }

  get status(): InputStatus {
    return this.#status;
  }

  get process(): InputProcess {
    if (!this.#process) throw unavailable();
    return this.#process;
  }

  /** Settles when the input process has the latest configuration. */
  get configured(): Promise<unknown> {
    return this.#configured;
  }

  /** Resolves when the first attempt is over, whether or not it got a hook. */
  async start(): Promise<void> {
    const startedAt = performance.now();
    const process = new InputProcess(this.endpoints, (notice) => {
      if (notice.type === "panic") void this.update({ paused: notice.paused });
      else if (notice.type === "gesture") this.emit("gesture", notice.message, notice.sight);
      else if (notice.type === "question") this.emit("question");
      else if (notice.type === "reflex") this.emit("reflex", notice);
      else this.#reportMouseHook(notice.status, process.pid);
    });
    this.#process = process;
    void process.exited.then(() => this.#scheduleRestart(performance.now() - startedAt));
    await this.#tell(process.call("bound"));
    await this.update({});
    await this.configure();
  }

  configure(): Promise<unknown> {
    this.#configured = this.#tell(this.#process?.call("configure", this.config(), this.display));
    return this.#configured;
  }

  async update(change: Partial<InputMode>): Promise<void> {
    const mode = { ...this.#mode, ...change };
    this.#mode = mode;
    await this.#tell(this.#process?.call("setMode", mode));
    this.#report({ ...this.#status, paused: mode.paused });
  }

  showOutcome(text: string, good: boolean): void {
    void this.#tell(this.#process?.call("showOutcome", text, good));
  }

  showQuestion(question: Question | null): void {
    void this.#tell(this.#process?.call("showQuestion", question));
  }

  async offerDisplay(display: Display, source?: DisplaySource): Promise<boolean> {
    if (!shouldMove(this.#status.backend, this.display, display, source)) return false;
    this.display = display;
    await this.configure();
    return true;
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#restart);
    await this.#process?.stop();
  }

  /** For calls that a dying process may miss, because its successor is told everything anew. */
  async #tell(call: Promise<unknown> | undefined): Promise<void> {
    await call?.catch((error: unknown) => {
      if (hasCode(error, "input_unavailable")) return;
      console.error(`The input process failed: ${toFailure(error).message}`);
      return this.#process?.stop();
    });
  }

  #scheduleRestart(lifetimeMs: number): void {
    this.#process = null;
    if (this.#stopped) return;
    const reason = "the input process ended and is restarting";
    this.#reportMouseHook({ backend: "none", reason, lacks: [] }, null);
    if (lifetimeMs > healthyAfterMs) this.#restartMs = firstRestartMs;
    this.#restart = setTimeout(() => this.start(), this.#restartMs);
    this.#restartMs = Math.min(this.#restartMs * 2, slowestRestartMs);
  }

  #reportMouseHook(hook: MouseHookStatus, pid: number | null): void {
    this.#report({ ...hook, pid, paused: this.#status.paused });
  }

  #report(status: InputStatus): void {
    if (isDeepStrictEqual(status, this.#status)) return;
    this.#status = status;
    this.emit("status", status);
  }
}
