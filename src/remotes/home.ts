import type { Surroundings } from "../actions/action.js";
import type { Agent } from "../agents/agent.js";
import type { LiveConfig } from "../config/live-config.js";
import type { Notes } from "../host/host.js";
import type { ServiceEvent } from "../protocol/events.js";
import type { RequestOf } from "../protocol/methods.js";
import type { SharedState } from "../protocol/state.js";
import type { Cards } from "../store/cards.js";
import type { Peer } from "../transport/control-server.js";

/** What the other machines need of this one's service. */
export interface Home {
  config: LiveConfig;
  cards: Cards;
  notes: Notes;
  /** The private one, for sockets. */
  folder: string;
  /** Of this service's events. */
  epoch: string;
  /** For ssh. */
  environment(): NodeJS.ProcessEnv;
  surroundings(): Surroundings;
  shared(): SharedState;
  /** Whether a request with this `caller` is an agent's, and not the user's. */
  isAgent(caller: unknown): boolean;
  /** That agent. */
  askerOf(caller: unknown): Agent | null;
  eventsSince(epoch: string, seq: number): ServiceEvent[] | null;
  /** A front end has sent keys on a stream. */
  onKeys(peer: Peer, keys: RequestOf<"terminal.write">): void;
}
