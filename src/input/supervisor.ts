import { isDeepStrictEqual } from "node:util";
import type { GesturesConfig } from "../config/gestures.js";
import { toFailure } from "../protocol/errors.js";
import type { GestureMessage } from "../protocol/gestures.js";
import type { Display } from "../protocol/methods.js";
import type { InputStatus } from "../protocol/state.js";
import { Subscription } from "../transport/subscription.js";
import { InputProcess, unavailable } from "./input-process.js";

export interface SupervisorOptions {
  endpoint: string;
  config: GesturesConfig;
  display: Display;
  onGesture(message: GestureMessage): void;
  onStatus(status: InputStatus): void;
}

const firstRestartMs = 100;
const slowestRestartMs = 10_000;
/** A process that lasted this long was healthy, so the next failure starts the back-off afresh. */
const healthyAfterMs = 5000;

/** Runs the input process, restarts it with back-off, and listens to its gestures. */
export class Supervisor {
  #status: InputStatus = { backend: "none", pid: null, reason: "starting" };
  #process: InputProcess | null = null;
  #restart: NodeJS.Timeout | undefined;
  #restartMs = firstRestartMs;
  #stopped = false;
  #recording = false;
  readonly #options: SupervisorOptions;
  readonly #gestures: Subscription<GestureMessage>;

  constructor(options: SupervisorOptions) {
    this.#options = options;
    this.#gestures = new Subscription(options.endpoint, "gesture.", options.onGesture);
  }

  get status(): InputStatus {
    return this.#status;
  }

  get process(): InputProcess {
    if (!this.#process) throw unavailable();
    return this.#process;
  }

  /** Resolves when the first attempt is over, whether or not it got a hook. */
  async start(): Promise<void> {
    const { endpoint } = this.#options;
    const startedAt = performance.now();
    const process = new InputProcess((hook) => this.#report({ ...hook, pid: process.pid }));
    this.#process = process;
    void process.exited.then(() => this.#scheduleRestart(performance.now() - startedAt));
    try {
      await process.call("bind", endpoint);
      // No button is grabbed until the service is sure to hear of the gesture.
      await process.call("joined", this.#gestures.marker);
      await process.call("setRecording", this.#recording);
      await this.#configure();
    } catch (error) {
      if (!this.#stopped) console.error(`The input process failed: ${toFailure(error).message}`);
      await process.stop();
    }
  }

  /** A working hook stays where it is: attaching over `ssh -X` must not take it off the desktop. */
  async offerDisplay(display: Display): Promise<boolean> {
    if (this.#status.backend !== "none" || !(display.DISPLAY || display.WAYLAND_DISPLAY)) {
      return false;
    }
    this.#options.display = display;
    await this.#configure();
    return true;
  }

  async setConfig(config: GesturesConfig): Promise<void> {
    this.#options.config = config;
    await this.#configure();
  }

  async setRecording(on: boolean): Promise<void> {
    this.#recording = on;
    // A process that has just died needs no telling: its successor is told when it starts.
    await this.#process?.call("setRecording", on).catch(() => {});
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#restart);
    this.#gestures.close();
    await this.#process?.stop();
  }

  async #configure(): Promise<void> {
    const { config, display } = this.#options;
    await this.#process?.call("configure", { config, display });
  }

  #scheduleRestart(lifetimeMs: number): void {
    this.#process = null;
    if (this.#stopped) return;
    this.#report({
      backend: "none",
      pid: null,
      reason: "the input process ended and is restarting",
    });
    if (lifetimeMs > healthyAfterMs) this.#restartMs = firstRestartMs;
    this.#restart = setTimeout(() => this.start(), this.#restartMs);
    this.#restartMs = Math.min(this.#restartMs * 2, slowestRestartMs);
  }

  #report(status: InputStatus): void {
    if (isDeepStrictEqual(status, this.#status)) return;
    this.#status = status;
    this.#options.onStatus(status);
  }
}
