import type { AgentDefinition } from "../../config/agents.js";
import type { Host } from "../../host/host.js";
import type { RunSpec } from "../../host/protocol.js";
import type { Attachment } from "../../protocol/attachments.js";
import type { PermissionRequest } from "../../protocol/attention.js";
import type { Traits } from "../../protocol/traits.js";
import type { Turn } from "../../protocol/turns.js";
import type { Screen, Size } from "../../screen/screen.js";
import type { Round } from "../../store/history.js";
import type { AgentInstance } from "../../store/instances.js";
import type { HookCall } from "../kinds/adapter.js";
import type { Signal } from "../turns/signals.js";

/** What a driver reports to its agent. */
export interface DriverListener {
  /** For viewers. The driver writes it to the agent's screen in the same tick. */
  output(data: string): void;
  /** Whether the user's keys would now answer a dialog. */
  isBlocked(): boolean;
  /** The screen was replaced. */
  repaint(): void;
  signal(signal: Signal): void;
  /** Returns the answer for the hook, if there is one, or a promise of it. */
  hook(call: HookCall): unknown;
  /** There is another permission request on offer, or none. */
  requestChanged(): void;
  /** It has done something that the next service must know of, such as typing. */
  acted(): void;
  /** It has reported all that it had missed, and `behindAt` is null again. */
  caughtUp(): void;
  /** With `lost`, the program did nothing wrong: what held it has died. */
  exit(reason: string, code: number | null, lost?: boolean): void;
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

export type Prompt = Pick<Turn, "id" | "prompt">;

/** What a front end needs to type on the bypass. */
export interface BypassGrant {
  socket: string;
  ticket: string;
}

/** The part of a driver whose agent is a program in a terminal. */
export interface Terminal {
  readonly pid: number | null;
  /** Settles when `pid` is known. */
  readonly spawned: Promise<void>;
  /** The user has typed something and not submitted it. */
  readonly halfTyped: boolean;
  /** The number of the last output that is on the screen, or is being written to it. */
  readonly drawn: number;
  /** Whether programs that it started are running between its turns. */
  hasBackgroundWork(): Promise<boolean>;
  /** The user's own keys. */
  type(data: string | Uint8Array): void;
  /** Lets `holder` type straight into it, until a prompt is due. `onKeys` hears of that afterwards. */
  openBypass(holder: object, onKeys: (typed: string) => void): BypassGrant | null;
  resize(size: Size): void;
  describe(traits: Traits): void;
  setSuspended(suspended: boolean): void;
  /** What was printed since the last prompt. */
  takePrinted(): Promise<Printed>;
  /** Drops it unread, when the reply came by hook. */
  forgetPrinted(): void;
}

/** The part of a driver whose agent asks for permission in a way that flickmux can answer. */
export interface Requests {
  readonly offered: PermissionRequest | null;
  /** Null if no key of the user's can be on its way unheard. Otherwise it settles when that is so. */
  hearOut(): Promise<void> | null;
  /** Answers the one on offer, and returns the title of its tool call. */
  answer(allow: boolean): string;
}

/** How prompts get into an agent and events get out, from its start to its exit. */
export interface Driver {
  /** Whether it reports its turns itself. */
  readonly hooks: boolean;
  /** What to tell the user when those reports do not come. */
  readonly hookAdvice?: string;
  /** What keeps it busy, if it can say more than that it is. */
  readonly busyWith?: string | null;
  /** It has no hook that takes context, and is content to find that before the prompt. */
  readonly takesContext?: boolean;
  /** Absent for an agent that has none. */
  readonly terminal?: Terminal;
  readonly requests?: Requests;
  /** While it reports what happened in the service's absence, when that happened. */
  readonly behindAt: number | null;
  /** Null only on evidence that the agent's own input is showing, and empty. */
  obstacle(): Obstacle;
  /** Throws if this prompt could not arrive whole. */
  submit(prompt: Prompt): void;
  interrupt(): void;
  /** Ends it with all that it started. The exit is reported later, never within this call. */
  stop(): void;
  /**
   * JSON from which the next service can make this driver again. The caller must store it, since
   * what it covers may now be dropped. After the exit, that is everything.
   */
  checkpoint(): unknown;
}

/** Changes how an agent's program is started, as tracing does. */
export interface RunWrapper {
  appliesTo(definition: AgentDefinition): boolean;
  /** Whether it looks for the command itself, somewhere else than on this machine's PATH. */
  findsProgram?(definition: AgentDefinition): boolean;
  /** The arguments are not quoted yet. If this fails, the agent exits with its message. */
  wrap(spec: RunSpec, definition: AgentDefinition, instance: AgentInstance): Promise<RunSpec>;
}

export interface DriverContext {
  definition: AgentDefinition;
  instance: AgentInstance;
  conversation: { lastRounds(): Round[]; lastAttachments(): Attachment[] };
  host: Host;
  /** The innermost first. */
  wrappers: readonly RunWrapper[];
  screen: Screen;
  traits: Traits | undefined;
  listener: DriverListener;
}

/** How to begin: afresh, or from a checkpoint and with the turn that was then under way. */
export type Origin =
  | { env: NodeJS.ProcessEnv; resumeId: string | null; forkId?: string | null }
  | { memo: unknown; turn: Prompt | undefined };

/** Throws if the agent cannot be started, or is not there to take over. */
export type DriverFactory = (context: DriverContext, origin: Origin) => Driver;
