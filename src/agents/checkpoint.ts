import type { AgentDefinition } from "../config/agents.js";
import type { Notes } from "../host/host.js";
import type { AgentStatus } from "../protocol/state.js";
import type { Size } from "../screen/screen.js";
import type { AgentInstance } from "../store/instances.js";
import type { News } from "./news.js";
import type { Ask } from "./turns/ask.js";
import type { QueuedMemo, QueueRecord } from "./turns/prompt-queue.js";
import type { RunnerMemo } from "./turns/turn-runner.js";

/**
 * A newer service reads what an older one left, down to the drivers' parts. So a field is only ever
 * added, and may be missing. A service that meets a later format ends that agent's run.
 */
const format = 1;
/** Output alone can be read again from the journal, so its checkpoint only keeps that short. */
const laterMs = 500;

/** All that the next service needs, beside the database and the journal, to take an agent over. */
export interface AgentMemo {
  /** As it was when the agent started. */
  definition: AgentDefinition;
  token: string;
  identity: string | null;
  size: Size;
  unseen: boolean;
  news?: News;
  asleep: boolean;
  exit: AgentStatus["exit"];
  /** What was to follow the stop that was under way, if one was. */
  stopping: "stop" | "start" | null;
  driver: { memo: unknown } | null;
  turns: RunnerMemo;
}

/** What the last service left of one agent. */
export interface Inheritance {
  instance: AgentInstance;
  memo?: AgentMemo;
  /** Its queue, in order. */
  prompts: QueuedMemo[];
}

interface Note {
  format: number;
  instance: AgentInstance;
  memo?: AgentMemo;
  prompt?: QueuedMemo;
}

const keyOf = ({ id, workspace }: AgentInstance): string => `agent ${id} ${workspace}`;

/** Whatever is not taken over at once is removed from the host. */
export function inherit(notes: Notes): Inheritance[] {
  const agents = new Map<string, Inheritance>();
  for (const [key, value] of notes.inherited) {
    if (!/^(agent|prompt) /.test(key)) continue;
    notes.note(key, () => null);
    const { instance, memo, prompt, ...note } = value as Note;
    if (note.format > format) continue;
    const agent = agents.get(keyOf(instance)) ?? { instance, prompts: [] };
    agents.set(keyOf(instance), agent);
    if (prompt) agent.prompts.push(prompt);
    else agent.memo = memo;
  }
  for (const { prompts } of agents.values()) prompts.sort((a, b) => a.askedAt - b.askedAt);
  return [...agents.values()];
}

/** Keeps the host's notes of one agent up to date: one for itself, and one for each queued prompt. */
export class Checkpoint implements QueueRecord {
  #timer: NodeJS.Timeout | undefined;
  #hasEnded = false;

  constructor(
    private readonly notes: Notes,
    private readonly instance: AgentInstance,
    /** Null if there is nothing to take over, and undefined if the last note has to stand for now. */
    private readonly memo: () => AgentMemo | null | undefined,
  ) {}

  /** The note goes to the host together with whatever is being typed. */
  soon(): void {
    if (!this.#hasEnded) this.notes.note(keyOf(this.instance), this.#compose);
  }

  /** Removes the note for good, since another instance may get this one's id. */
  end(): void {
    if (!this.#hasEnded) this.notes.note(keyOf(this.instance), () => null);
    this.#hasEnded = true;
  }

  later(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.soon();
    }, laterMs).unref();
  }

  queued(prompt: QueuedMemo): void {
    const note: Note = { format, instance: this.instance, prompt };
    this.notes.noteAhead(`prompt ${prompt.id}`, note);
  }

  left({ turn }: Ask): void {
    this.notes.note(`prompt ${turn.id}`, () => null);
  }

  readonly #compose = (): Note | null | undefined => {
    const memo = this.memo();
    return memo && { format, instance: this.instance, memo };
  };
}
