// The seam between the chat program, which has the terminal and reports turns, and what answers in it.
import type { ChatSettings } from "../agents/drivers/chat/settings.js";
import type { Permission } from "../agents/kinds/adapter.js";
import type { SpentRequest } from "../agents/kinds/spending.js";
import type { Step } from "../protocol/turns.js";

export interface Prompt {
  text: string;
  /** What goes along with this prompt alone: pins, a hand-off, or news of a revert. */
  context: string | null;
}

export interface Reply {
  text: string;
  /** What the caller should know of it, such as that another model wrote it. */
  message?: string;
}

/** What an engine can do during a turn. No text that it passes is trusted. */
export interface Stage {
  /** The user has interrupted. `answer` must then settle soon, and how does not matter. */
  readonly signal: AbortSignal;
  /** Shows more of what the model says. */
  say(text: string): void;
  /** Shows more of its reasoning. */
  think(text: string): void;
  /** Shows a remark of flickmux's own. */
  note(text: string): void;
  /** Reports a tool call, again at each change. The start of `detail` is shown once it has ended. */
  step(step: Pick<Step, "id" | "title" | "status"> & { detail?: string }): void;
  /**
   * Asks the user, in the terminal and through the attention queue, one question at a time. Every
   * field of `input` is shown, and one named `diff` in colour. An interrupt is a no.
   */
  ask(permission: Pick<Permission, "tool" | "input" | "title">): Promise<boolean>;
  spent(request: SpentRequest): void;
}

export interface Engine {
  /** Who answers, for the line under the input box. */
  readonly title: string;
  /** Comes back as `resumeId`. */
  readonly sessionId: string;
  /** One whole turn. What it throws is why the turn failed. */
  answer(prompt: Prompt, stage: Stage): Promise<Reply>;
}

/** What an engine can do at any time. */
export interface Surface {
  note(text: string): void;
  /** It cannot go on. The agent exits, with this as the reason. */
  fail(cause: string): void;
}

/** What each kind's `engine.ts` exports as `open`. If it throws, the agent exits with that message. */
export type OpenEngine = (settings: ChatSettings, surface: Surface) => Promise<Engine>;
