import { setTimeout as delay } from "node:timers/promises";
import { type AgentStatus, KeyQueue, type State, type TerminalView } from "../../client/index.js";

/** How long a move waits for another machine to confirm keys. A dead link takes far longer to show. */
const patienceMs = 1000;

/** Gets one terminal's keys to their agents, through any outage of the service. */
export class Typing {
  readonly #queue: KeyQueue<string | Uint8Array>;
  /** The agents as the user last saw them, for as long as keys are typed blind. */
  #lastSeen: AgentStatus[] | null = null;
  #view: TerminalView | null = null;
  /** The machine of the view, if it is another. */
  #machine: string | undefined;
  /** Why the keys that wait behind a command are dropped. */
  #astray: string | null = null;
  #last: Promise<unknown> = Promise.resolve();

  constructor(private readonly onLost: (why: string) => void) {
    this.#queue = new KeyQueue(onLost);
  }

  /** Some keys are not known to have arrived. */
  get isUnconfirmed(): boolean {
    return !this.#queue.isEmpty;
  }

  get isCatchingUp(): boolean {
    return this.#lastSeen !== null || this.#astray !== null;
  }

  /** What the status line says while there is no service. */
  get notice(): string | null {
    if (this.#view || !this.#lastSeen) return null;
    return `Waiting for the service. ${this.#astray ? "A command was cut short, so your keys are dropped." : "Your keys are kept."}`;
  }

  connect(view: TerminalView, machine?: string): void {
    this.#view = view;
    this.#machine = machine;
    this.#queue.connect((agent, data, stamp) => {
      const written = view.write(agent, data, stamp);
      this.#last = Promise.allSettled([this.#last, written]).then(() => {});
      return written;
    });
  }

  /** Resolves when all keys so far have been answered or given up, so that none is sent again to the next view. */
  async settled(): Promise<void> {
    if (!this.#machine) return void (await this.#last);
    await Promise.race([this.#last, delay(patienceMs, null, { ref: false })]);
    this.#last = Promise.resolve();
    this.#queue.giveUp(`${this.#machine} had not confirmed them when you left.`);
  }

  disconnect({ agents }: Pick<State, "agents">): void {
    this.#view = null;
    this.#lastSeen ??= agents;
    this.#queue.connect(null);
  }

  /** Nobody knows whether a command was done, and so whom the keys after it are meant for. */
  goAstray(why: string): void {
    this.#astray = why;
  }

  /** All that was typed blind has been dealt with. */
  catchUp(): void {
    if (!this.#view) return;
    this.#lastSeen = null;
    this.#astray = null;
  }

  /** For what the terminal says by itself, which is of no use late. */
  report(agent: string, data: string): void {
    this.#view?.write(agent, data).catch(() => {});
  }

  type(agent: Pick<AgentStatus, "id" | "pid" | "dialog">, data: string | Uint8Array): void {
    const seen = this.#lastSeen?.find(({ id, pid }) => id === agent.id && pid !== null);
    if (this.#astray) this.onLost(this.#astray);
    else this.#queue.type(seen ?? agent, data, seen !== undefined);
  }
}
