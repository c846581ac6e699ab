import type { Agent } from "../agents/agent.js";
import type { Habitat } from "../agents/habitat.js";
import type { Ask, AskOptions } from "../agents/turns/ask.js";
import { FlickmuxError } from "../protocol/errors.js";
import type { Turn } from "../protocol/turns.js";

/** Nobody waits for a draft's reply, and the turn ahead of it may be long. */
const timeoutMs = 24 * 3_600_000;

/** A workspace's unsent text, by agent. What is submitted from it and never arrives comes back. */
export class Drafts {
  /** Prompts that ended unsent together, in their order, until they are stored. */
  readonly #returning = new Map<Agent, string[]>();

  constructor(
    private readonly workspace: string,
    private readonly habitat: Habitat,
    private readonly onReturned: (agent: Agent, turn: Turn) => void,
  ) {}

  get all(): Record<string, string> {
    return this.habitat.seats.drafts(this.workspace);
  }

  of({ id: agentId }: Agent): string {
    return this.habitat.seats.draft({ workspace: this.workspace, agentId });
  }

  set({ id: agentId }: Agent, text: string): void {
    const seat = { workspace: this.workspace, agentId };
    this.habitat.seats.saveDraft(seat, text);
    this.habitat.publish("draft.changed", { text }, seat);
  }

  /** Queues a prompt and clears the draft. Throws, and keeps it, if it cannot even wait. */
  submit(agent: Agent, prompt: string): Ask {
    const ask = agent.ask({ prompt, origin: "asked", waitOnDialog: true, timeoutMs });
    if (ask.unsent) {
      if (this.of(agent) === "") this.set(agent, prompt);
      throw notSent(agent, ask.turn);
    }
    this.#watch(agent, ask);
    this.set(agent, "");
    return ask;
  }

  /** Queues a prompt that nobody waits for, and leaves the draft alone. */
  queue(agent: Agent, options: Pick<AskOptions, "prompt" | "turnId" | "timeoutMs">): Ask {
    const terms = { waitOnDialog: true, timeoutMs: options.timeoutMs ?? timeoutMs };
    const ask = agent.ask({ ...options, ...terms, origin: "asked" });
    if (ask.unsent) throw notSent(agent, ask.turn);
    this.#watch(agent, ask);
    return ask;
  }

  /** The user's prompts that the last service left come back too, unless their caller is told. */
  takeOver(agent: Agent): void {
    for (const ask of agent.turns.asks) if (ask.turn.origin === "asked") this.#watch(agent, ask);
  }

  #watch(agent: Agent, ask: Ask): void {
    void ask.result.then(({ status }) => {
      const isTold = ask.terms.needsCaller && !ask.unclaimed;
      if (ask.unsent && status !== "cancelled" && !isTold) this.#giveBack(agent, ask.turn);
    });
  }

  #giveBack(agent: Agent, turn: Turn): void {
    const { backlog, seats, publish } = this.habitat;
    const seat = { workspace: this.workspace, agentId: agent.id };
    const earlier = this.#returning.get(agent);
    this.#returning.set(agent, [...(earlier ?? []), turn.prompt]);
    if (earlier) return;
    const store = (): void => {
      const text = seats.returnToDraft(seat, this.#returning.get(agent) ?? []);
      this.#returning.delete(agent);
      publish("draft.changed", { text }, seat);
    };
    queueMicrotask(() => {
      backlog.keep(`draft ${turn.id}`, store);
      this.onReturned(agent, turn);
    });
  }
}

function notSent({ definition }: Agent, { message }: Pick<Turn, "message">): FlickmuxError {
  return new FlickmuxError("refused", `${definition.name}: ${message}`);
}

/** What has come of a prompt so far, in a few words for whoever sent it. Throws if it is lost. */
export function progressOf(agent: Agent, turn: Pick<Turn, "status" | "message">): string {
  const { name } = agent.definition;
  if (turn.status === "queued") return `Queued for ${name}: ${turn.message}`;
  if (turn.status === "running" || turn.status === "done") return `Sent to ${name}`;
  throw notSent(agent, turn);
}
