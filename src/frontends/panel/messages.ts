import type {
  GestureMessage,
  KeyStamp,
  Method,
  ServiceEvent,
  State,
  TerminalChunk,
} from "../../client/index.js";
import type { ErrorCode } from "../../protocol/errors.js";

export interface Keys {
  workspace: string;
  data: string;
  /** `data` has one byte a character. */
  binary: boolean;
}

/** What the page sends on `/ws`, as JSON. A message with an `id` is answered. `workspace` is by default the one on show. */
export type PageMessage =
  | { type: "request"; id: number; method: Method; payload: object }
  /** Answered after the `state` of that workspace. */
  | { type: "move"; id: number; workspace: string }
  /** Opens the terminal stream, or resizes it. */
  | { type: "view"; id: number; workspace?: string; cols: number; rows: number; usedAt?: number }
  /** Closes the terminal stream. The agent is then out of view. */
  | { type: "hide"; id: number }
  | ({ type: "keys"; id: number; agent: string; stamp?: KeyStamp; workspace?: string } & Omit<
      Keys,
      "workspace"
    >)
  /** The oldest chunk that was not yet acknowledged is on screen. */
  | { type: "shown" };

/** What the panel process sends. */
export type PanelMessage =
  | { type: "state"; state: State }
  | { type: "event"; event: ServiceEvent }
  /** Only `gesture.rejected` and `gesture.recorded`. The rest have an event. */
  | { type: "gesture"; gesture: GestureMessage }
  /** The agents that the chunks after it are of, and the one that keys are for. */
  | { type: "layout"; panes: string[]; focus: string }
  | { type: "chunk"; chunk: TerminalChunk }
  | { type: "response"; id: number; payload: unknown }
  /** Without an `id`, it says why the socket is about to close. */
  | { type: "error"; id?: number; code: ErrorCode; message: string };
