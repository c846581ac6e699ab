import type {
  GestureMessage,
  KeyStamp,
  Method,
  ServiceEvent,
  State,
  TerminalChunk,
} from "../../client/index.js";
import type { ErrorCode } from "../../protocol/errors.js";

/** What the page sends on `/ws`, as JSON. A message with an `id` is answered. */
export type PageMessage =
  | { type: "request"; id: number; method: Method; payload: object }
  /** Opens the terminal stream, or resizes it. */
  | { type: "view"; id: number; cols: number; rows: number; usedAt?: number }
  /** Closes the terminal stream. The agent is then out of view. */
  | { type: "hide"; id: number }
  /** `binary` data has one byte a character. */
  | { type: "keys"; id: number; agent: string; data: string; binary: boolean; stamp?: KeyStamp }
  /** The oldest chunk that was not yet acknowledged is on screen. */
  | { type: "shown" };

/** What the panel process sends. */
export type PanelMessage =
  | { type: "state"; state: State }
  | { type: "event"; event: ServiceEvent }
  /** Only `gesture.rejected` and `gesture.recorded`. The rest have an event. */
  | { type: "gesture"; gesture: GestureMessage }
  | { type: "chunk"; chunk: TerminalChunk }
  | { type: "response"; id: number; payload: unknown }
  /** Without an `id`, it says why the socket is about to close. */
  | { type: "error"; id?: number; code: ErrorCode; message: string };
