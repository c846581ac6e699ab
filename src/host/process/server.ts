import type { Socket } from "node:net";
import { manifest } from "../../platform/installation.js";
import { Wire } from "../../platform/wire.js";
import { hostProtocol, type Order, type Report, type RunOrder } from "../protocol.js";
import { serveBypass } from "./bypass.js";
import { HeldRun, type Outlet } from "./held-run.js";
import type { HookSocket } from "./hook-socket.js";

/** How long agents go on with no service, before they are ended so that none is orphaned. */
export const unclaimedMs: number = 10 * 60_000;
/** With no agent to hold, its notes are of use only to a service that comes straight back. */
const emptyMs = 30_000;

type Line = Wire<Order, Report>;

/** Holds the runs and the notes, and takes orders from the service that claimed it last. */
export class HostServer {
  /** Resolves when every run has ended, and the process may exit. */
  readonly ended: Promise<void>;
  readonly #runs = new Map<string, HeldRun>();
  readonly #notes = new Map<string, unknown>();
  /** Runs that were forgotten, until they have ended. */
  readonly #leaving = new Set<Promise<void>>();
  #service: Line | null = null;
  #unclaimed: NodeJS.Timeout | undefined;
  #ending = false;
  #onEnded = (): void => {};

  constructor(
    private readonly hooks: HookSocket,
    private readonly onActivity: () => void = () => {},
    private readonly bypassSocket?: string,
  ) {
    this.ended = new Promise((resolve) => {
      this.#onEnded = resolve;
    });
    this.#release();
  }

  get isClaimed(): boolean {
    return this.#service !== null;
  }

  accept(socket: Socket): void {
    const line: Line = new Wire(socket, (order) => {
      if (this.#ending) return;
      if (order.type === "claim") this.#welcome(line);
      else if (line === this.#service) this.#obey(order, line);
    });
    void line.closed.then(() => line === this.#service && this.#release());
  }

  acceptBypass(socket: Socket): void {
    serveBypass(socket, (ticket) => {
      for (const { bypass } of this.#runs.values()) if (bypass?.ticket === ticket) return bypass;
      return undefined;
    });
  }

  async end(): Promise<void> {
    this.#ending = true;
    clearTimeout(this.#unclaimed);
    for (const id of this.#runs.keys()) this.#forget(id);
    await Promise.all(this.#leaving);
    this.#onEnded();
  }

  #welcome(line: Line): void {
    // Only the holder of the lock claims, so an earlier one is gone, whatever its socket says.
    if (this.#service !== line) this.#service?.destroy();
    this.#release();
    clearTimeout(this.#unclaimed);
    this.#service = line;
    line.send({
      type: "welcome",
      protocol: hostProtocol,
      pid: process.pid,
      version: manifest.version,
      runs: Array.from(this.#runs, ([id, { pid }]) => ({ id, pid })),
      notes: Object.fromEntries(this.#notes),
      bypass: this.bypassSocket,
    });
  }

  #release(): void {
    this.#service = null;
    for (const run of this.#runs.values()) run.detach();
    const giveUp = (): void => {
      if (this.#runs.size > 0) console.error("No service has come back, so the agents are ended.");
      void this.end();
    };
    clearTimeout(this.#unclaimed);
    this.#unclaimed = setTimeout(giveUp, this.#runs.size > 0 ? unclaimedMs : emptyMs);
  }

  #obey(order: Order, line: Line): void {
    this.onActivity();
    if ("run" in order) this.#obeyFor(order.run, order, line);
    else if (order.type === "end") void this.end();
    else if (order.type === "note" && order.value === null) this.#notes.delete(order.key);
    else if (order.type === "note") this.#notes.set(order.key, order.value);
  }

  #obeyFor(id: string, order: RunOrder, line: Line): void {
    const run = this.#runs.get(id);
    switch (order.type) {
      case "spawn":
        this.#runs.set(id, new HeldRun(order.spec, this.hooks, outletOf(id, line)));
        break;
      case "attach":
        run?.attach(outletOf(id, line), order.after);
        break;
      case "modes":
        void Promise.resolve(run?.lineModes() ?? null).then((value) =>
          line.send({ type: "reply", id: order.id, value }),
        );
        break;
      case "forget":
        this.#forget(id);
        break;
      default:
        run?.obey(order);
    }
  }

  #forget(id: string): void {
    const leaving = this.#runs.get(id)?.dispose();
    if (!leaving) return;
    this.#runs.delete(id);
    this.#leaving.add(leaving);
    void leaving.then(() => this.#leaving.delete(leaving));
  }
}

function outletOf(run: string, line: Line): Outlet {
  return { send: (report) => line.send({ ...report, run }), flush: () => line.flush() };
}
