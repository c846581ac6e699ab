import { EventEmitter, once } from "node:events";
import type { RemoteSettings } from "../config/remotes.js";
import { FlickmuxError, hasCode, toFailure } from "../protocol/errors.js";
import type { Method, RequestOf, ResponseOf } from "../protocol/methods.js";
import type { RemoteStatus } from "../protocol/remotes.js";
import { answerOf } from "./incoming.js";
import { type Channel, type Dial, DialError, type Dialling, type Link } from "./link/link.js";

/** Long enough for a restart of the other service, so that nobody has to hear of one. */
const graceMs = 5000;
const firstRetryMs = 250;
const slowestRetryMs = 30_000;
const briefMs = 3000;
/** Servers ban a machine that keeps failing to log in. */
const refusedRetryMs = 600_000;
/** A request for a machine that is out of reach has it tried again, but no more often than this. */
const askedRetryMs = 2000;

export interface Wiring extends Pick<Dialling, "onEvent" | "onRequest"> {
  dial: Dial;
  environment(): NodeJS.ProcessEnv;
  /** Brings what is known of it up to date. The link is not used for anything else until then. */
  catchUp(link: Link, ask: Asker): Promise<void>;
}

export type Asker = <M extends Method>(method: M, payload: RequestOf<M>) => Promise<ResponseOf<M>>;

/** Keeps a link to one other machine, through sleep, restarts and changes of network. */
export class Machine extends EventEmitter<{ changed: []; linked: [link: Link] }> {
  #state: RemoteStatus["state"] = "connecting";
  #problem: string | null = null;
  #version: string | null = null;
  #link: { link: Link; ask: Asker } | null = null;
  #attempt: Promise<void> | null = null;
  #triedAt = 0;
  #needsUser = false;
  #retryMs = firstRetryMs;
  /** How many in a row have ended as soon as they were made. */
  #briefLinks = 0;
  #retry: NodeJS.Timeout | undefined;
  #grace: NodeJS.Timeout | undefined;
  readonly #leaving = new AbortController();
  /** No link is wanted any more. */
  readonly #ending = new AbortController();

  constructor(
    readonly name: string,
    public settings: RemoteSettings,
    private readonly wiring: Wiring,
  ) {
    super();
    this.setMaxListeners(0);
  }

  get status(): RemoteStatus {
    const { destination, allow } = this.settings;
    const [state, version] = [this.#state, this.#version];
    const problem = state === "unreachable" ? this.#problem : null;
    return { name: this.name, destination, state, problem, version, allow };
  }

  /** Null unless it is connected. */
  get link(): Link | null {
    return this.#link?.link ?? null;
  }

  /** Aborted once it has been taken off the list. */
  get left(): AbortSignal {
    return this.#leaving.signal;
  }

  join(): void {
    this.#beginGrace();
    void this.#try(false);
  }

  leave(): void {
    this.#leaving.abort();
    this.hangUp();
    this.#problem = "It has been removed.";
    this.#enter("unreachable");
  }

  /** At the service's end. Whoever waits is told nothing, and so comes back to the next service. */
  hangUp(): void {
    for (const timer of [this.#retry, this.#grace]) clearTimeout(timer);
    this.#state = "connecting";
    this.#link = null;
    this.#ending.abort();
  }

  /** Tries it now, and starts its service if that is stopped. */
  async connect(): Promise<void> {
    await this.#attempt;
    if (!this.#link) await this.#try(true);
    if (!this.#link) throw this.outOfReach();
  }

  /** Waits while it is `connecting`, and fails unless it is then connected. Callers go on in order. */
  async settled(): Promise<Link> {
    while (this.#state === "connecting") await once(this, "changed");
    if (this.#link) return this.#link.link;
    this.nudge();
    throw this.outOfReach();
  }

  /** Waits for as long as it takes, unless `signal` aborts or the machine is removed. */
  async reached(signal: AbortSignal): Promise<Link> {
    while (!this.#link) {
      if (this.left.aborted) throw this.outOfReach();
      await once(this, "changed", { signal });
    }
    return this.#link.link;
  }

  /** A request of this service's own. */
  async request<M extends Method>(method: M, payload: RequestOf<M>): Promise<ResponseOf<M>> {
    await this.settled();
    if (!this.#link) throw this.outOfReach();
    return this.#link.ask(method, payload);
  }

  /** Asks over a channel, and checks the answer. */
  asker(channel: Channel): Asker {
    return (method, payload) => answerOf(this, method, channel.request(method, payload));
  }

  /**
   * Runs `work` again on each new link, for as long as it fails for want of one. It must do no harm
   * if the last run's request did arrive.
   */
  async persist<T>(work: (again: boolean) => Promise<T>, signal: AbortSignal): Promise<T> {
    for (let again = false; ; again = true) {
      const link = await this.reached(signal);
      try {
        return await work(again);
      } catch (error) {
        // With the link intact, it is a machine beyond this one that is out of reach.
        if (!hasCode(error, "unreachable") || this.link === link) throw error;
      }
    }
  }

  /** The user wants it, so the next attempt need not wait. */
  nudge(): void {
    const isDue = performance.now() - this.#triedAt > askedRetryMs;
    if (!this.#link && !this.#needsUser && isDue) void this.#try(false);
  }

  outOfReach(): FlickmuxError {
    return new FlickmuxError(
      "unreachable",
      `${this.name} is out of reach. ${this.#problem ?? ""}`.trim(),
    );
  }

  #try(start: boolean): Promise<void> {
    if (this.#ending.signal.aborted) return Promise.resolve();
    clearTimeout(this.#retry);
    this.#attempt ??= this.#dial(start)
      .catch((error: unknown) => this.#onFailed(error))
      .finally(() => {
        this.#attempt = null;
        this.#triedAt = performance.now();
      });
    return this.#attempt;
  }

  async #dial(start: boolean): Promise<void> {
    const { name, settings } = this;
    const { signal } = this.#ending;
    const { dial, environment, catchUp, onEvent, onRequest } = this.wiring;
    const env = environment();
    const link = await dial({ name, settings, env, start, signal, onEvent, onRequest });
    const madeAt = performance.now();
    let isClosed = false;
    void link.closed.then((reason) => {
      isClosed = true;
      if (this.link === link) this.#onLost(reason, performance.now() - madeAt);
    });
    this.#version = link.version;
    const ask = this.asker(link.channel());
    try {
      await catchUp(link, ask);
    } catch (error) {
      link.close();
      throw error;
    }
    if (isClosed || signal.aborted) throw new DialError(await link.closed, false);
    this.#link = { link, ask };
    this.emit("linked", link);
    this.#enter("connected");
  }

  #onLost(reason: string, lastedMs: number): void {
    this.#link = null;
    this.#problem = reason;
    this.#needsUser = false;
    console.error(`The link to ${this.name} has closed. ${reason}`);
    this.#beginGrace();
    this.#enter("connecting");
    this.#briefLinks = lastedMs < briefMs ? this.#briefLinks + 1 : 0;
    const doublings = Math.max(this.#briefLinks - 1, 0);
    this.#retryMs = Math.min(firstRetryMs * 2 ** doublings, slowestRetryMs);
    this.#retryIn(this.#retryMs);
  }

  #onFailed(error: unknown): void {
    if (this.#ending.signal.aborted) return;
    const { message } = toFailure(error);
    if (message !== this.#problem) console.error(`Cannot reach ${this.name}. ${message}`);
    this.#problem = message;
    this.#needsUser = error instanceof DialError && error.needsUser;
    this.#retryMs = Math.min(this.#retryMs * 2, slowestRetryMs);
    this.#retryIn(this.#needsUser ? refusedRetryMs : this.#retryMs);
    const mayBeRestarting = this.#state === "connecting" && this.#version && !this.#needsUser;
    if (!mayBeRestarting) this.#enter("unreachable");
  }

  #retryIn(ms: number): void {
    this.#retry = setTimeout(() => this.#try(false), ms).unref();
  }

  #beginGrace(): void {
    this.#grace = setTimeout(() => {
      this.#problem ??= "It has not answered yet.";
      this.#enter("unreachable");
    }, graceMs).unref();
  }

  #enter(state: RemoteStatus["state"]): void {
    if (state !== "connecting") clearTimeout(this.#grace);
    this.#state = state;
    this.emit("changed");
  }
}
