import type { Agent } from "../agents/agent.js";
import type { Alert } from "../protocol/frames.js";
import { layOut } from "../protocol/panes.js";
import type { Size } from "../screen/screen.js";
import type { Viewer } from "./viewer.js";

interface Layout {
  readonly active: Agent;
  readonly panes: { readonly agents: readonly Agent[] };
}

/** The front ends that show a workspace's agents. Of those that show one, the last used sets its size. */
export class Viewers {
  /** In order of use. */
  #viewers: Viewer[] = [];

  constructor(private readonly layout: Layout) {}

  /** One of them has agents side by side. */
  get showPanes(): boolean {
    return this.#viewers.some(({ agents }) => agents.length > 1);
  }

  shows(agent: Agent): boolean {
    return this.#viewers.some(({ agents }) => agents.includes(agent));
  }

  /** Passes on what the agent draws, to whichever of them shows it. */
  follow(agent: Agent): void {
    const each = (act: (viewer: Viewer) => void): void => {
      for (const viewer of this.#viewers) if (viewer.agents.includes(agent)) act(viewer);
    };
    agent.on("repaint", () => each((viewer) => viewer.show(agent)));
    agent.on("output", (data) => each((viewer) => viewer.forward(agent, data)));
    agent.on("alert", (alert) => this.#alert(agent, alert));
    agent.on("lost", () => this.shows(agent) && wake(agent));
  }

  /** Gives each viewer the agents that it should have, and each of those its size. */
  arrange(): void {
    const before = this.#viewers.flatMap(({ agents }) => agents);
    const plans = this.#viewers.map((viewer) => ({ viewer, ...this.#planFor(viewer) }));
    const fitted = new Set<Agent>();
    for (const { viewer, sizes } of plans.toReversed()) {
      for (const [agent, size] of sizes) {
        if (fitted.has(agent)) continue;
        fitted.add(agent);
        agent.resize(size);
        if (viewer.traits) agent.describe(viewer.traits);
      }
    }
    for (const { viewer, sizes, focus } of plans) {
      for (const agent of sizes.keys()) if (!viewer.agents.includes(agent)) wake(agent);
      viewer.arrange([...sizes.keys()], focus);
    }
    for (const agent of new Set([...before, ...fitted])) agent.emit("changed");
  }

  /** `usedAt` is given by one that comes back after a restart, and that takes its old place. */
  add(viewer: Viewer, usedAt?: number | null): void {
    const later = this.#viewers.filter((other) => usedAt != null && other.usedAt > usedAt);
    viewer.usedAt = usedAt ?? viewer.usedAt;
    this.#viewers = [...this.#viewers.filter((other) => !later.includes(other)), viewer, ...later];
    this.arrange();
  }

  /** Makes this viewer's size the one that counts. */
  use(viewer: Viewer): void {
    viewer.usedAt = Date.now();
    if (this.#viewers.at(-1) === viewer || !this.#viewers.includes(viewer)) return;
    this.#viewers = [...this.#viewers.filter((other) => other !== viewer), viewer];
    this.arrange();
  }

  remove(viewer: Viewer): void {
    this.#viewers = this.#viewers.filter((other) => other !== viewer);
    this.arrange();
    for (const agent of viewer.agents) agent.emit("changed");
  }

  #planFor({ options, size }: Viewer): { sizes: Map<Agent, Size>; focus: Agent } {
    const focus = options.pinned ?? this.layout.active;
    const agents = options.panes && !options.pinned ? this.layout.panes.agents : [];
    const ids = agents.map(({ id }) => id);
    const sizes = layOut(ids, focus.id, size).map(
      (pane) => [agents[ids.indexOf(pane.agentId)] ?? focus, pane] as const,
    );
    return { sizes: new Map(sizes), focus };
  }

  /** One terminal gets it. Only an agent that is in view may write to the clipboard. */
  #alert(agent: Agent, alert: Alert): void {
    const willing = this.#viewers.filter(({ options }) => options.alerts);
    const showing = willing.findLast(({ agents }) => agents.includes(agent));
    (showing ?? (alert.alert === "notification" ? willing.at(-1) : undefined))?.alert(agent, alert);
  }
}

/** One that has exited stays so, with its last output. */
export function wake(agent: Agent): void {
  if (agent.state === "stopped" || agent.state === "asleep") agent.start();
}
