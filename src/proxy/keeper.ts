import type { Host } from "../host/host.js";
import type { Paths } from "../platform/paths.js";
import type { Grant, Sighting } from "./messages.js";
import { ProxyLine, type Whereabouts } from "./proxy-line.js";

/** The host's note for the next service. A field is only ever added. */
export interface ProxyNote {
  port: number;
  grants: Grant[];
  process: Whereabouts | null;
}

export interface KeeperListener {
  sighting(sighting: Sighting): void;
  /** The process has ended, with all requests that were under way. */
  ended(): void;
}

/** The first is none, since an agent may be about to try again. */
const pausesMs = [0, 250, 1000];
const longestPauseMs = 5000;
/** After this long in service, its next death counts as the first. */
const steadyMs = 10_000;

/** Keeps a proxy running, at one address, for as long as there are grants. */
export class ProxyKeeper {
  grants: Grant[];
  /** Why the agents that have grants cannot reach it. */
  problem: string | null = null;
  #line: ProxyLine | null = null;
  /** That which the running agents were given, or 0. */
  #port: number;
  #deaths = 0;
  #retry: NodeJS.Timeout | undefined;
  #hasLeft = false;

  constructor(
    private readonly host: Host,
    private readonly paths: Paths,
    private readonly noteKey: string,
    private readonly listener: KeeperListener,
  ) {
    const note = host.inherited.get(noteKey) as ProxyNote | undefined;
    this.grants = note?.grants ?? [];
    this.#port = note?.port ?? 0;
    if (!note) return;
    this.#open(note.process);
    this.#renew();
  }

  get port(): number {
    return this.#port;
  }

  /** Resolves with the port once the proxy honours it. */
  async grant(grant: Grant): Promise<number> {
    if (this.grants.length === 0 && !this.#line) this.#port = 0;
    this.grants = [...this.grants, grant];
    return this.#serve();
  }

  revoke(isOver: (grant: Grant) => boolean): void {
    if (!this.grants.some(isOver)) return;
    this.grants = this.grants.filter((grant) => !isOver(grant));
    this.#renew();
  }

  async sync(): Promise<void> {
    await this.#line?.sync();
  }

  confirm(request: string): void {
    this.#line?.confirm(request);
  }

  leave(): void {
    this.#hasLeft = true;
    clearTimeout(this.#retry);
    this.#line?.leave();
  }

  /** A failure ends the line, which leads here again. */
  #renew(): void {
    if (this.#hasLeft) return;
    if (this.#line || this.grants.length > 0) this.#serve().catch(() => {});
    else this.#note();
  }

  async #serve(): Promise<number> {
    const line = this.#line ?? this.#open(null);
    this.#note();
    this.#port = await line.serve(this.#port, this.grants);
    this.problem = null;
    // The reply came after the last sightings.
    if (this.grants.length === 0) {
      this.#line = null;
      line.end("nothing needs it");
    }
    this.#note();
    return this.#port;
  }

  #open(inherited: Whereabouts | null): ProxyLine {
    clearTimeout(this.#retry);
    const line = new ProxyLine(this.host, this.paths, inherited, this.listener.sighting);
    const openedAt = performance.now();
    this.#line = line;
    void line.ended.then((cause) => {
      if (this.#line !== line) return;
      this.#line = null;
      this.listener.ended();
      if (cause !== this.problem) console.error(`The model proxy has ended: ${cause}`);
      this.problem = cause;
      if (performance.now() - openedAt > steadyMs) this.#deaths = 0;
      this.#retry = setTimeout(() => this.#renew(), pausesMs[this.#deaths++] ?? longestPauseMs);
    });
    return line;
  }

  #note(): void {
    this.host.note(this.noteKey, (): ProxyNote | null =>
      this.#line || this.grants.length > 0
        ? { port: this.#port, grants: this.grants, process: this.#line?.whereabouts ?? null }
        : null,
    );
  }
}
