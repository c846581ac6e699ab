import type { Host } from "../host/host.js";
import type { Publish } from "../protocol/events.js";
import type { Backlog } from "../store/backlog.js";
import type { History } from "../store/history.js";
import type { Instances } from "../store/instances.js";
import type { Seats } from "../store/seats.js";
import type { DriverFactory, RunWrapper } from "./drivers/driver.js";
import type { TurnObserver } from "./turns/turn-observer.js";

/** What every agent needs from the service. */
export interface Habitat {
  /** What the programs of this workspace start with. */
  environmentOf(folder: string): NodeJS.ProcessEnv;
  /** Whether the text of this workspace must stay on this machine. */
  isLocalOnly(folder: string): boolean;
  host: Host;
  drive: DriverFactory;
  wrappers: readonly RunWrapper[];
  observers: readonly TurnObserver[];
  history: History;
  seats: Seats;
  instances: Instances;
  backlog: Backlog;
  publish: Publish;
}
