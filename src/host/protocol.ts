// What the service and the host say to each other. A running host may be older than its service, so
// nothing here may change its meaning. Each side ignores a type or a field that it does not know.
import type { Traits } from "../protocol/traits.js";
import type { Size, Snapshot } from "../screen/screen.js";

/** Raised only for a change that an older peer would misread. `claim`, `welcome` and `end` stay. */
export const hostProtocol = 1;

/** How to start a program. It is plain data, so that a wrapper can map one to another. */
export interface RunSpec {
  /** The first is a path, and is not looked for. */
  argv: [program: string, ...args: string[]];
  /** On Windows, the arguments are quoted already. */
  verbatim?: boolean;
  cwd: string;
  env: NodeJS.ProcessEnv;
  size: Size;
  /** Text by path. Only the user can read these files, and they go with the run. */
  files: Record<string, string>;
  /** Of the terminal that is likely to show it. */
  traits?: Traits | undefined;
}

/** How the kernel treats what is typed. */
export interface LineModes {
  /** It collects input by lines, which silently cuts a long one. */
  collects: boolean;
  echoes: boolean;
  /** It turns Ctrl-C into SIGINT. */
  signals: boolean;
}

export type Happening =
  /** Never cut inside an escape sequence. With `cut`, only the statuses are left of it. */
  | { type: "output"; data: string; cut?: true }
  /** The caller waits for an `answer` for as long as a service is there to give one. */
  | { type: "hook"; payload: string }
  /** The hook call with this number now waits for its `answer` however long, service or none. */
  | { type: "held"; call: number }
  /** A call that was held has been answered, or its caller has gone. */
  | { type: "released"; call: number }
  /** Keys that came by the bypass, and have been typed. */
  | { type: "typed"; keys: string }
  /** No more will come with this ticket. */
  | { type: "shut"; ticket: string }
  | { type: "exit"; reason: string; code: number | null };

/** Numbered from 1 within its run. `at` is on the clock of platform/clock.ts. */
export type Entry = Happening & { seq: number; at: number };

export type RunOrder =
  | { type: "spawn"; spec: RunSpec }
  /** Asks for the screen, and then for the entries after this one. */
  | { type: "attach"; after: number }
  | { type: "write"; base64: string }
  | { type: "resize"; size: Size }
  | { type: "describe"; traits: Traits }
  /** Opens the bypass to whoever has this ticket. Null shuts it, and so does the service's going. */
  | { type: "bypass"; ticket: string | null }
  | { type: "signal"; group: number; name: NodeJS.Signals }
  | { type: "answer"; seq: number; text: string }
  /** In place of an `answer` for now. A host that does not confirm with `held` lets the call go. */
  | { type: "hold"; seq: number }
  /** Is replied to with `LineModes`, or null. */
  | { type: "modes"; id: number }
  /** The entries up to this one will not be asked for again. */
  | { type: "trim"; through: number }
  /** The service has read up to a `mark`. */
  | { type: "read" }
  | { type: "stop" }
  /** Stops it if need be, and drops all that is kept of it. */
  | { type: "forget" };

/** Orders that are sent together take effect together or not at all. */
export type Order =
  | { type: "claim" }
  | (RunOrder & { run: string })
  /** Kept for the next service, and never read by the host. Null removes it. */
  | { type: "note"; key: string; value: unknown }
  /** Stops every run, and exits. */
  | { type: "end" };

export interface Welcome {
  protocol: number;
  pid: number;
  /** Of the flickmux that it was started from. */
  version: string;
  runs: { id: string; pid: number | null }[];
  notes: Record<string, unknown>;
  /** The socket of protocol/bypass.ts. A host that has none ignores `bypass`. */
  bypass?: string | undefined;
}

export type RunReport =
  /** With no pid, an exit follows that says why. */
  | { type: "spawned"; pid: number | null }
  /** It shows the entries up to `seq`. Those that are still to come must not be drawn on it. */
  | { type: "screen"; seq: number; snapshot: Snapshot }
  | { type: "entry"; entry: Entry }
  /** Only a few are left unread, so that a flood waits in the journal and not in the socket. */
  | { type: "mark" };

export type Report =
  | ({ type: "welcome" } & Welcome)
  | (RunReport & { run: string })
  | { type: "reply"; id: number; value: unknown };
