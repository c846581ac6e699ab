import type { Agent } from "../agents/agent.js";
import type { Size } from "../screen/screen.js";
import type { Viewer } from "./viewer.js";

/** The front ends that show a workspace's active agent. The one that was used last sets its size. */
export class Viewers {
  /** They are open, and have reported that another window has the focus. */
  userIsAway = false;
  /** In order of use. */
  #viewers: Viewer[] = [];

  constructor(private readonly active: () => Agent) {}

  shows(agent: Agent): boolean {
    return agent === this.active() && this.#viewers.length > 0;
  }

  /** Passes on what the agent draws, whenever it is the active one. */
  follow(agent: Agent): void {
    agent.on("repaint", () => this.shows(agent) && this.repaint());
    agent.on("lost", () => this.shows(agent) && this.prepare(agent));
    agent.on("output", (data) => {
      if (agent !== this.active()) return;
      for (const viewer of this.#viewers) viewer.forward(agent, data);
    });
  }

  /** Makes an agent fit to be shown. One that has exited stays so, with its last output. */
  prepare(agent: Agent, size: Size | undefined = this.#size): void {
    if (size) agent.resize(size);
    if (agent.state === "stopped" || agent.state === "asleep") agent.start();
  }

  repaint(): void {
    for (const viewer of this.#viewers) viewer.show(this.active());
  }

  /** `usedAt` is given by one that comes back after a restart, and that takes its old place. */
  add(viewer: Viewer, usedAt?: number | null): void {
    const agent = this.active();
    const later = this.#viewers.filter((other) => usedAt != null && other.usedAt > usedAt);
    viewer.usedAt = usedAt ?? viewer.usedAt;
    this.prepare(agent, (later.at(-1) ?? viewer).size);
    this.#viewers = [...this.#viewers.filter((other) => !later.includes(other)), viewer, ...later];
    viewer.show(agent);
    agent.emit("changed");
  }

  /** Makes this viewer's size the one that counts. */
  use(viewer: Viewer): void {
    viewer.usedAt = Date.now();
    this.#viewers = [...this.#viewers.filter((other) => other !== viewer), viewer];
    this.active().resize(viewer.size);
  }

  /** Resolves when each has been sent its screen. */
  async shown(): Promise<void> {
    for (const viewer of this.#viewers) await viewer.shown();
  }

  remove(viewer: Viewer): void {
    viewer.close();
    this.#viewers = this.#viewers.filter((other) => other !== viewer);
    if (this.#size) this.active().resize(this.#size);
    this.active().emit("changed");
  }

  get #size(): Size | undefined {
    return this.#viewers.at(-1)?.size;
  }
}
