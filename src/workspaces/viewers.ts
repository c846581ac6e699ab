import type { Agent } from "../agents/agent.js";
import type { Size } from "../screen/screen.js";
import type { Viewer } from "./viewer.js";

/** The front ends that show a workspace's active agent. The one that was used last sets its size. */
export class Viewers {
  /** They are open, and have reported that another window has the focus. */
  userIsAway = false;
  /** In order of use. */
  readonly #viewers = new Set<Viewer>();

  constructor(private readonly active: () => Agent) {}

  shows(agent: Agent): boolean {
    return agent === this.active() && this.#viewers.size > 0;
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

  add(viewer: Viewer): void {
    const agent = this.active();
    this.prepare(agent, viewer.size);
    this.#viewers.add(viewer);
    viewer.show(agent);
    agent.emit("changed");
  }

  /** Makes this viewer's size the one that counts. */
  use(viewer: Viewer): void {
    this.#viewers.delete(viewer);
    this.#viewers.add(viewer);
    this.active().resize(viewer.size);
  }

  remove(viewer: Viewer): void {
    this.#viewers.delete(viewer);
    if (this.#size) this.active().resize(this.#size);
    this.active().emit("changed");
  }

  get #size(): Size | undefined {
    return [...this.#viewers].at(-1)?.size;
  }
}
