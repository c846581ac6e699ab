import type { Surroundings } from "../actions/action.js";
import type { AgentDefinition } from "../config/agents.js";
import type { Notes } from "../host/host.js";
import type { EventTopic } from "../protocol/events.js";

/** What docking needs of the service. */
export interface Needs {
  surroundings(): Surroundings;
  definitions(): AgentDefinition[];
  notes: Notes;
  listen(listener: (topic: EventTopic) => void): void;
}
