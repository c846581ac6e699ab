import type { GesturesConfig } from "../config/gestures.js";
import type { Failure } from "../protocol/errors.js";
import type { Match, Points, RecentStroke } from "../protocol/gestures.js";
import type { Display } from "../protocol/methods.js";
import type { InputStatus } from "../protocol/state.js";

export type HookStatus = Omit<InputStatus, "pid">;

export interface InputSetup {
  config: GesturesConfig;
  display: Display;
}

/** What the service can ask of the input process, over Node's IPC channel. */
export interface InputCalls {
  bind(endpoint: string): Promise<void>;
  joined(marker: string): Promise<void>;
  configure(setup: InputSetup): Promise<void>;
  submit(points: Points, workspace: string | null): Match;
  setRecording(on: boolean): void;
  recent(): RecentStroke[];
}

export interface Call {
  id: number;
  name: keyof InputCalls;
  args: unknown[];
}

export type Report =
  | { type: "result"; id: number; value: unknown }
  | { type: "failure"; id: number; failure: Failure }
  | { type: "status"; status: HookStatus };
