// How cards reach their agents. Tasks know no more of an agent than this.
import type { Agent } from "../agents/agent.js";
import type { Changes } from "../protocol/changes.js";
import type { Card } from "../protocol/tasks.js";
import type { Turn } from "../protocol/turns.js";
import type { Budget } from "../protocol/usage.js";
import type { Sender } from "./terms.js";

export type Address = Pick<Card, "workspace" | "to">;
export type Outcome = Pick<Card, "status" | "reply" | "evidence" | "message">;
export type Standing = Pick<Turn, "status" | "message">;

/** What a turn did to the files, or why that is not known. Null if there is nothing to tell. */
export type Diff = Promise<Changes | string> | null;

/** How much a later hop of a relay is told besides the reply: nothing, all, or all if there is a diff. */
export type Appetite = "reply" | "briefing" | "diff";

/** What goes with a card. */
export interface Postage {
  timeoutMs: number;
  sender: Sender;
  /** What is left of its task's. */
  budget?: Budget;
}

/** A card on its way, and then in its agent's hands. */
export interface Delivery {
  /** The agent that has it, if that is one of this service's. */
  readonly agent?: Agent;
  readonly standing: Standing;
  /** Settles once it is sent, is known to have to wait, or has ended. */
  readonly dispatched: Promise<void>;
  readonly result: Promise<Outcome>;
  /** Calls `onWait` with what it waits for: now, and whenever that may have changed. */
  watch(onWait: () => void): void;
  /** Once it has a result. */
  diff(): Diff;
  /** Changes what passes to the next service with it. */
  amend(sender: Sender): void;
  /** Takes it back, unless its turn has begun. */
  withdraw(): void;
  /** Ends its turn. Nobody waits for the result after this. */
  interrupt(): void;
}

/** A delivery that the last service began. */
export interface Resumed extends Partial<Postage> {
  delivery: Delivery;
  /** This machine has been stopped since, so the next hop waits for the user. */
  isCutShort?: boolean;
}

export interface Courier {
  /** Whether it carries the cards to an agent, by its id or as somebody named it. */
  carries(named: string): boolean;
  /** The `to` of a card for that agent. With `delegable`, it has to be one that takes delegated work. */
  find(named: Address, delegable: boolean): string | Promise<string>;
  /** Throws if it may not have a card now. Returns the agent, if that is one of this service's. */
  admit(address: Address): Agent | undefined;
  appetiteOf(address: Address): Appetite | Promise<Appetite>;
  send(card: Card, postage: Postage): Delivery;
  /** Of its cards that the last service left running, those that go on, by their ids. */
  resume(cards: Card[], survived: boolean): Map<string, Resumed>;
  /** A card that has ended was deleted or erased, so any copy of it should go. */
  forget?(card: Address & Pick<Card, "id">): void;
}
