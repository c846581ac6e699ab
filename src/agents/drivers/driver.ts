import type { HookCall } from "../kinds/adapter.js";
import type { Signal } from "../turns/turn-machine.js";

export interface Size {
  cols: number;
  rows: number;
}

/** What a launch reports to its agent. */
export interface LaunchListener {
  /** Already written to the agent's screen. */
  output(data: string): void;
  signal(signal: Signal): void;
  /** Returns the answer for the hook, if there is one. */
  hook(call: HookCall): unknown;
  exit(reason: string, code: number | null): void;
}

/**
 * Why a prompt must not be submitted just now, or null if it may. A promise means that it is too
 * early to tell, and settles when it is time to look again.
 */
export type Obstacle = string | null | Promise<unknown>;

export interface Printed {
  /** Comes along if the user typed it. */
  prompt: string;
  reply: string;
  /** Why the reply may not be what the caller expects. */
  doubt?: string;
}

/** One run of an agent, from its start to its exit. */
export interface Launch {
  readonly pid: number | null;
  /** Whether it reports its turns itself. */
  readonly hooks: boolean;
  /** The user has typed something and not submitted it. */
  readonly halfTyped: boolean;
  /** Programs that it started are running between its turns. It may be slow to find out. */
  readonly hasBackgroundWork: boolean;
  /** Null only on evidence that the agent's own input is showing, and empty. */
  obstacle(): Obstacle;
  /** Throws if this prompt could not arrive whole. */
  submit(prompt: string): void;
  /** What was printed since the last prompt. */
  takePrinted(): Printed;
  /** Drops it unread, when the reply came by hook. */
  forgetPrinted(): undefined;
  /** The user's own keys. With `inDialog` they answer a dialog and are no prompt. */
  type(data: string | Uint8Array, inDialog: boolean): void;
  interrupt(): void;
  resize(size: Size): void;
  setSuspended(suspended: boolean): void;
  /** Resolves once it has exited, with all that it started. */
  stop(): Promise<void>;
}
