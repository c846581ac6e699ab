import type * as z from "zod";
import type { McpOffer } from "../../platform/mcp-offer.js";
import type { Step } from "../../protocol/turns.js";
import type { Screen } from "../../screen/screen.js";
import type { Spending } from "./spending.js";

export interface LaunchContext {
  /** The delegation server, to offer for this launch. */
  mcp: McpOffer;
  /** A command that passes a hook's stdin to the service and prints the answer. */
  hookCommand: string;
  /** The agent's own id of the conversation to resume. */
  resumeId: string | null;
  /** With nothing to resume: its own id of the conversation to begin with a copy of. */
  forkId?: string | null;
  /** The user's arguments from agents.json. */
  args: string[];
  /** The agent's working directory. */
  folder: string;
  /** What it would start with. */
  env: NodeJS.ProcessEnv;
  /** A path that only the user can read, free for one of this launch's `files`. */
  privateFile: string;
  /** Reads JSON that the user wrote. Its errors give `source`, the line and the cause. */
  parseJsonc<T>(source: string, text: string, schema: z.ZodType<T>): T;
}

export interface Launch {
  /** In place of the definition's. */
  command?: string;
  args: string[];
  env?: Record<string, string>;
  /** Text by path, written before the agent starts and removed after it. */
  files?: Record<string, string>;
}

export type HookSignal =
  | { type: "prompt"; text: string }
  | { type: "step"; id: string; title: string; status: Step["status"] }
  | { type: "dialog"; message: string }
  /** With `background`, work that it started is still running and may yet add to the reply. */
  | { type: "reply"; text: string; background?: boolean; message?: string }
  | { type: "failed"; message: string }
  | { type: "interrupted" };

/** A tool call that an agent asks to make. It is plain data. */
export interface Permission {
  tool: string;
  input: Record<string, unknown>;
  /** Where it would be made, if that is known. */
  folder: string | null;
  /** That of its step. */
  title: string;
  bySubAgent: boolean;
  /** Only the agent's own dialog can answer it. */
  inDialogOnly?: boolean;
}

export interface DialogKeys {
  /** For this once. */
  allow: string;
  deny: string;
}

export interface HookCall {
  signals: HookSignal[];
  /** The agent's own id of the conversation that the call is about. */
  sessionId?: string;
  /** Present if this hook can add context to the prompt: the answer that does so. */
  withContext?(text: string): unknown;
  /** Present if the hook tells whether the agent has work scheduled for later. */
  scheduled?: boolean;
  /** A popup may be about to cover the input box. */
  popupFollows?: boolean;
  permission?: Permission;
  spending?: Spending;
}

/** Null when it is not showing, as under a picker or a dialog. */
export type BoxState = "empty" | "filled" | null;

/** How to start one kind of coding agent, type into it and understand it. */
export interface Adapter {
  launch(context: LaunchContext): Launch;
  translate(payload: unknown): HookCall;
  /** The keystrokes that put `text` in the input box as a plain prompt. It has no control characters. */
  enter(text: string): string;
  inputBox(screen: Screen): BoxState;
  /** The title of a question that is open and that neither a hook nor the status tells of. */
  popup?(screen: Screen): string | null;
  /** Present if its dialog opens while the hook for a permission waits: what that hook answers. */
  hookAnswer?(allow: boolean): unknown;
  /** For one that has no such hook. Null unless the dialog for just this permission is showing. */
  dialogKeys?(screen: Screen, permission: Permission): DialogKeys | null;
  /** Whether the screen tells of work that runs on between turns. */
  showsBackgroundWork?(screen: Screen): boolean;
  /** An Enter sooner than this after a paste is taken for a part of it. */
  pasteWindowMs?: number;
  /** Its input box looks different during a turn, so the usual one means that there is none. */
  boxMeansIdle?: boolean;
  /** It says `idle` before it can take a prompt, and calls its first hook once it can. */
  readyAtFirstHook?: boolean;
  interruptKeys: string;
  /** Those keys mean nothing else when they come twice in quick succession. */
  takesRepeatedInterrupts?: boolean;
  /** Sent until the box is empty, so they must do no harm in an empty one. */
  clearInputKeys: string;
}
