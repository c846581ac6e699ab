import type { McpOffer } from "../../platform/mcp-offer.js";
import type { Screen } from "../../screen/screen.js";
import type { HookSignal } from "../turn-machine.js";

export interface LaunchContext {
  /** The delegation server, to offer for this launch. */
  mcp: McpOffer;
  /** A shell command that relays a hook's stdin to the service and prints the answer. */
  hookCommand: string;
  /** The agent's own id of the conversation to resume. */
  resumeId: string | null;
  /** The user's arguments from agents.json. */
  args: string[];
  /** The agent's working directory. */
  folder: string;
  /** A path that only the user can read, free for this launch and removed after it. */
  privateFile: string;
}

export interface HookCall {
  signals: HookSignal[];
  /** The agent's own id of the conversation that the call is about. */
  sessionId?: string;
  /** Present if this hook can add context to the prompt: the answer that does so. */
  withContext?(text: string): unknown;
}

/** All that is particular to one kind of coding agent. */
export interface Adapter {
  launch(context: LaunchContext): { args: string[]; env?: Record<string, string> };
  translate(payload: unknown): HookCall;
  /** The keystrokes that enter `text` as a plain prompt and submit it. It has no control characters. */
  submit(text: string): string;
  /** The input box is showing, empty, with no picker or dialog over it. */
  inputIsEmpty(screen: Screen): boolean;
  /** It says `idle` before it can take a prompt, and calls its first hook once it can. */
  readyAtFirstHook?: boolean;
  interruptKeys: string;
  /** Sent until the box is empty, so they must do no harm in an empty one. */
  clearInputKeys: string;
}
