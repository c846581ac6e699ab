import type { Failure } from "../../protocol/errors.js";

/** Both ends must have the same. The hellos keep `protocol` and `version` for ever, to be able to say so. */
export const linkProtocol = 1;

/** The bridge prints this first. What comes before it is from the shell's start-up files. */
export const marker: Buffer = Buffer.from("\0flickmux bridge\0");

export interface NearHello {
  type: "hello";
  protocol: number;
  version: string;
  /** What the far machine is to call the near one. Null for a trial. */
  as: string | null;
  /** The same for all links of one near service. */
  identity: string;
  start: boolean;
}

export type Answer =
  | { type: "response"; id: number; payload: unknown }
  | { type: "error"; id: number; payload: Failure };

/** An id is used once on a link, whatever its channel. */
export type FromNear =
  | NearHello
  | { type: "request"; channel: number; id: number; method: string; payload: object }
  | { type: "leave"; channel: number }
  | Answer;

/** Why a bridge ends. The near side has the words, since they name the machine as its user does. */
export type Farewell = "stopped" | "outdated" | "gone" | "failed";

export type FromFar =
  | { type: "hello"; protocol: number; version: string; epoch: string | null }
  | { type: "bye"; why: Farewell; message?: string }
  | { type: "event"; event: unknown }
  | { type: "stream"; id: number; payload: unknown }
  | { type: "request"; id: number; method: string; payload: unknown }
  | { type: "cancel"; id: number }
  | Answer;
