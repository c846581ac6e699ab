import type { RemoteSettings } from "../../config/remotes.js";

/** One client's connection to the other machine's service. Nothing that comes over it has been checked. */
export interface Channel {
  /**
   * Written before this returns. It fails with the service's own error or, once the link has closed,
   * with the code `unreachable`. Answers come after all events that the service had published before
   * them, except for those of `terminal.*`.
   */
  request(method: string, payload: object): Promise<unknown>;
  /** Sends `terminal.open`. Frames may come before `opened` settles, and stop at `forget`. */
  openStream(
    payload: object,
    onFrame: (payload: unknown) => void,
  ): { id: number; opened: Promise<unknown>; forget(): void };
  /** To the service, its client has gone. What is unanswered fails with `unreachable`. */
  close(): void;
}

/** One run of ssh, with the bridge at its other end. It never reconnects. */
export interface Link {
  /** Of the other machine's flickmux. */
  readonly version: string;
  /** Of its service's events, which tells that service from all others. */
  readonly epoch: string;
  /** Settles with the reason, in words, before the requests that it leaves unanswered fail. */
  readonly closed: Promise<string>;
  channel(): Channel;
  close(): void;
}

export interface Dialling {
  name: string;
  settings: RemoteSettings;
  /** For ssh. */
  env: NodeJS.ProcessEnv;
  /** Start the service there even if it was stopped on purpose. */
  start: boolean;
  /** It will be closed at once, so the other machine is not told that it has been joined. */
  isTrial?: boolean;
  /** Ends the attempt, or the link. */
  signal: AbortSignal;
  /** Each of the service's events, once and in order. Null when some were lost. */
  onEvent(event: unknown): void;
  /** What the other machine asks of this one. `signal` aborts when it no longer waits. */
  onRequest(method: unknown, payload: unknown, signal: AbortSignal): Promise<unknown>;
}

/** Why there is no link. Its message says what to do. */
export class DialError extends Error {
  constructor(
    message: string,
    /** Trying again soon would not help, and could get this machine banned: a key was refused, say. */
    readonly needsUser: boolean,
  ) {
    super(message);
  }
}

/** Resolves once the service there answers, and no later event can be missed. It fails with a `DialError`. */
export type Dial = (dialling: Dialling) => Promise<Link>;
