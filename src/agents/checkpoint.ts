import type { AgentDefinition } from "../config/agents.js";
import type { Notes } from "../host/host.js";
import type { AgentStatus } from "../protocol/state.js";
import type { Size } from "../screen/screen.js";
import type { AgentInstance } from "../store/instances.js";
import type { RunnerMemo } from "./turns/turn-runner.js";

/**
 * A newer service reads what an older one left, down to the drivers' parts. So a field is only ever
 * added, and may be missing. A service that meets a later format ends that agent's run.
 */
const format = 1;
const prefix = "agent ";
/** Output alone can be read again from the journal, so its checkpoint only keeps that short. */
const laterMs = 500;

/** All that the next service needs, beside the database and the journal, to take an agent over. */
export interface AgentMemo {
  instance: AgentInstance;
  /** As it was when the agent started. */
  definition: AgentDefinition;
  token: string;
  identity: string | null;
  size: Size;
  unseen: boolean;
  asleep: boolean;
  exit: AgentStatus["exit"];
  /** What was to follow the stop that was under way, if one was. */
  stopping: "stop" | "start" | null;
  driver: { memo: unknown } | null;
  turns: RunnerMemo;
}

export function inheritedMemos({ inherited }: Notes): AgentMemo[] {
  return [...inherited].flatMap(([key, value]) => {
    const note = value as AgentMemo & { format: number };
    return key.startsWith(prefix) && note.format <= format ? [note] : [];
  });
}

/** Keeps the host's note of one agent up to date. */
export class Checkpoint {
  readonly #key: string;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly notes: Notes,
    { workspace, id }: AgentInstance,
    /** Null if there is nothing to take over, and undefined if the last note has to stand for now. */
    private readonly memo: () => AgentMemo | null | undefined,
  ) {
    this.#key = `${prefix}${id} ${workspace}`;
  }

  /** The note goes to the host together with whatever is being typed. */
  soon(): void {
    this.notes.note(this.#key, this.#compose);
  }

  later(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.soon();
    }, laterMs).unref();
  }

  readonly #compose = (): unknown => {
    const memo = this.memo();
    return memo && { format, ...memo };
  };
}
