// What goes into the turn machine, and what comes out.
import type { Evidence } from "../../protocol/turns.js";
import type { HookSignal } from "../kinds/adapter.js";

/** OSC 7501. A record with an `id` is about a sub-task or a start-up dialog. */
export interface StatusSignal {
  type: "status";
  state: "idle" | "working" | "blocked" | "done" | "error" | "clear";
  message: string;
  id: string;
  /** Nobody has pressed a key since the prompt, so an `idle` does not stand for an interrupt. */
  unprovoked?: boolean;
}

/** What a shell's marks tell. */
export type CommandSignal = { type: "command" } & (
  | { stage: "ready" | "began" }
  /** `paused`: more lines of the same prompt may follow, so only silence can end it. */
  | { stage: "ended" | "paused"; exitCode: number }
  /** The command has gone quiet, at this question if there is one. Null also ends a question. */
  | { stage: "quiet"; question: string | null }
  /** It is at a prompt, and has not said so. */
  | { stage: "lost" }
);

export type Signal =
  | HookSignal
  | StatusSignal
  /** A prompt was submitted: by flickmux, or by the user in an agent that has no hooks to say so. */
  | { type: "sent" }
  /** The prompt was left in the input box, with its Enter not pressed. */
  | { type: "withheld"; status: "interrupted" | "failed"; message: string }
  /** Its hooks are on, so a turn that they do not report has gone wrong. */
  | { type: "hooked" }
  /** An agent with no status has gone back to its input box, and stayed there. */
  | { type: "rested" }
  /** A question that only the screen tells of has opened or, with null, closed. */
  | { type: "popup"; message: string | null }
  /** The input box is on the screen, which is all that an agent with no status shows of being ready. */
  | { type: "ready" }
  /** The interrupt key was pressed. The user's may only have closed a picker. */
  | { type: "escape"; byUser: boolean }
  | CommandSignal
  | { type: "output" }
  /** The deadline has come. */
  | { type: "tick" };

export interface Ending {
  status: "done" | "failed" | "interrupted" | "exited";
  evidence: Evidence | null;
  /** Absent when no hook gave it, and the printed text has to serve. */
  reply?: string;
  message?: string;
  exitCode?: number;
  /** Work that runs in the background may yet add to the reply. */
  provisional?: boolean;
  /** The agent is known not to have taken the prompt. */
  unsent?: boolean;
  /** Nothing at all was heard of the prompt, as when the agent has no hooks. */
  unconfirmed?: boolean;
}
