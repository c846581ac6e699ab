import { randomUUID } from "node:crypto";
import { type Attachment, attachmentStart, latestAttachments } from "../protocol/attachments.js";
import type { Publish } from "../protocol/events.js";
import { limits } from "../protocol/limits.js";
import type { Session, Step, Turn } from "../protocol/turns.js";
import type { Backlog } from "../store/backlog.js";
import { type History, newSession, type Round } from "../store/history.js";
import type { Seat, Seats } from "../store/seats.js";

/** A turn whose session was deleted is stored nowhere, so this much of it goes into the checkpoint. */
export type Remains = Pick<Turn, "origin" | "prompt" | "createdAt">;

/** The record of one agent's turns: which session they belong to, stored and published. */
export class Conversation {
  #session: Session;
  #stored: boolean;
  #scheduled: boolean;
  readonly #forgotten = new WeakSet<Turn>();

  constructor(
    private readonly seat: Seat,
    private readonly history: History,
    private readonly seats: Seats,
    private readonly backlog: Backlog,
    private readonly publish: Publish,
  ) {
    const current = history.currentSession(seat);
    this.#session = current ?? newSession(seat);
    this.#stored = current !== undefined;
    this.#scheduled = seats.isScheduled(seat);
  }

  get session(): Session {
    return this.#session;
  }

  get lastReply(): string | undefined {
    return this.history.lastReply(this.#session.id);
  }

  /** The agent has work scheduled, which it also takes up again when it resumes. */
  get scheduled(): boolean {
    return this.#scheduled;
  }

  set scheduled(scheduled: boolean) {
    if (scheduled === this.#scheduled) return;
    this.#scheduled = scheduled;
    const { seat } = this;
    this.backlog.keep(`schedule ${seat.agentId} ${seat.workspace}`, () =>
      this.seats.saveScheduled(seat, scheduled),
    );
  }

  storedTurn(id: string): Turn | undefined {
    return this.history.turn(id);
  }

  /** These turns go on, and are not stored again. */
  forget(turns: Turn[]): void {
    for (const turn of turns) this.#forgotten.add(turn);
  }

  /** Only a forgotten turn has any. */
  remainsOf(turn: Turn): Remains | undefined {
    const { origin, prompt, createdAt } = turn;
    return this.#forgotten.has(turn) ? { origin, prompt, createdAt } : undefined;
  }

  /** It is still forgotten. */
  revive(id: string, { origin, prompt, createdAt }: Remains): Turn {
    const turn = { ...this.createTurn(origin, prompt, id), createdAt };
    this.forget([turn]);
    return turn;
  }

  lastPrompts(count: number, chars: number): string[] {
    return this.history.lastPrompts(this.#session.id, count, chars);
  }

  /** One more than a model is told of, which shows whether any are left out. */
  lastRounds(): Round[] {
    return this.history.lastRounds(this.#session.id, limits.rounds + 1, limits.roundChars);
  }

  lastAttachments(): Attachment[] {
    return this.history
      .promptsFrom(attachmentStart, this.#session.id, limits.attachingTurns, limits.roundChars)
      .reduce(latestAttachments, []);
  }

  /** Makes `session` current, by default a new one. */
  open(session: Session = newSession(this.seat)): void {
    this.history.makeCurrent(session);
    this.#session = session;
    this.#stored = true;
  }

  /**
   * Follows the agent into the conversation that its hook names, since the user can clear or resume
   * there too. An id is kept only once it has a prompt: until then there is nothing to resume.
   */
  follow(nativeId: string, hasPrompt: boolean): void {
    if (nativeId === this.#session.nativeId) return;
    const known = this.history.sessionByNativeId(this.seat, nativeId);
    const session = known ?? (this.#session.nativeId ? newSession(this.seat) : this.#session);
    this.#session = hasPrompt ? { ...session, nativeId } : session;
    this.#keepSession();
  }

  /** A new turn. Nothing is stored until `save`. */
  createTurn(origin: Turn["origin"], prompt: string, id: string = randomUUID()): Turn {
    return {
      id,
      sessionId: this.#session.id,
      origin,
      prompt,
      handOff: null,
      status: "queued",
      reply: null,
      evidence: null,
      message: null,
      steps: [],
      createdAt: Date.now(),
      startedAt: null,
      endedAt: null,
    };
  }

  /** Throws if the turn cannot be stored. */
  save(turn: Turn): void {
    if (!this.#stored || this.backlog.unstored) this.open(this.#session);
    this.history.saveTurn(turn);
    this.#announce(turn);
  }

  /** Changes a turn that is under way. If the disk fails, the agent and its caller still go on. */
  update(turn: Turn, change: Partial<Turn>): void {
    // The last service may have stored the end, and died before the host was told.
    if (turn.endedAt !== null) return;
    Object.assign(turn, change, { sessionId: this.#session.id });
    if (!this.#stored) this.#keepSession();
    this.backlog.keep(`turn ${turn.id}`, () => {
      if (!this.#forgotten.has(turn)) this.history.saveTurn(turn);
    });
    this.#announce(turn);
  }

  updateStep(
    turn: Turn,
    { id, title, status }: Pick<Step, "id" | "title" | "status">,
    now: number,
  ): void {
    const found = turn.steps.findIndex((step) => step.id === id);
    const position = found < 0 ? turn.steps.length : found;
    if (turn.endedAt !== null || position >= limits.steps) return;
    const known = turn.steps[position];
    const isOver = status === "done" || status === "failed";
    const steps = turn.steps.toSpliced(position, 1, {
      id,
      title: title.slice(0, 300) || (known?.title ?? ""),
      status,
      startedAt: known?.startedAt ?? now,
      endedAt: isOver ? (known?.endedAt ?? now) : null,
    });
    // The agent has moved to another conversation, and takes the turn along.
    if (turn.sessionId !== this.#session.id || !this.#stored) {
      this.update(turn, { steps });
      return;
    }
    turn.steps = steps;
    this.backlog.keep(`step ${position} ${turn.id}`, () => {
      if (!this.#forgotten.has(turn)) this.history.saveStep(turn, position);
    });
    this.#announce(turn);
  }

  #keepSession(): void {
    const session = this.#session;
    this.#stored = true;
    this.backlog.keep(`session ${session.id}`, () => this.history.makeCurrent(session));
  }

  #announce(turn: Turn): void {
    this.publish("turn.changed", { ...turn }, { ...this.seat, sessionId: turn.sessionId });
  }
}
