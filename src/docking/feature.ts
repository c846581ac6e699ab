import type { Surroundings } from "../actions/action.js";
import type { AgentDefinition } from "../config/agents.js";
import type { Notes } from "../host/host.js";
import type { EventTopic } from "../protocol/events.js";
import type { Docking } from "./docking.js";

export interface Needs {
  surroundings(): Surroundings;
  definitions(): AgentDefinition[];
  notes: Notes;
  listen(listener: (topic: EventTopic) => void): void;
}

/** Loads docking once agents.json has a desktop agent. */
export class DockingFeature {
  #loading: Promise<Docking> | undefined;

  constructor(private readonly needs: Needs) {}

  /** Undefined until there is one. */
  load(): Promise<Docking> | undefined {
    if (this.needs.definitions().some(({ window }) => window))
      this.#loading ??= import("./docking.js").then(({ Docking }) => new Docking(this.needs));
    return this.#loading;
  }

  async close(): Promise<void> {
    await (await this.#loading)?.close();
  }
}
