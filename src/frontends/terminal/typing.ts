import { type AgentStatus, KeyQueue, type State, type TerminalView } from "../../client/index.js";

/** Gets one terminal's keys to their agents, through any outage of the service. */
export class Typing {
  readonly #queue: KeyQueue<string | Uint8Array>;
  /** The agents as the user last saw them, for as long as keys are typed blind. */
  #lastSeen: AgentStatus[] | null = null;
  #view: TerminalView | null = null;
  #isAstray = false;
  #last: Promise<unknown> = Promise.resolve();

  constructor(private readonly onLost: (why: string) => void) {
    this.#queue = new KeyQueue(onLost);
  }

  /** Some keys are not known to have arrived. */
  get isUnconfirmed(): boolean {
    return !this.#queue.isEmpty;
  }

  get isCatchingUp(): boolean {
    return this.#lastSeen !== null || this.#isAstray;
  }

  /** What the status line says while there is no service. */
  get notice(): string | null {
    if (this.#view || !this.#lastSeen) return null;
    return `Waiting for the service. ${this.#isAstray ? "A command was cut short, so your keys are dropped." : "Your keys are kept."}`;
  }

  connect(view: TerminalView): void {
    this.#view = view;
    this.#queue.connect((agent, data, stamp) => {
      const written = view.write(agent, data, stamp);
      this.#last = Promise.allSettled([this.#last, written]).then(() => {});
      return written;
    });
  }

  /** Resolves when all keys so far have been answered, so that none is sent again to the next view. */
  settled(): Promise<unknown> {
    return this.#last;
  }

  disconnect({ agents }: Pick<State, "agents">): void {
    this.#view = null;
    this.#lastSeen ??= agents;
    this.#queue.connect(null);
  }

  /** Nobody knows whether a command was done, and so whom the keys after it are meant for. */
  goAstray(): void {
    this.#isAstray = true;
  }

  /** All that was typed blind has been dealt with. */
  catchUp(): void {
    if (!this.#view) return;
    this.#lastSeen = null;
    this.#isAstray = false;
  }

  /** For what the terminal says by itself, which is of no use late. */
  report(agent: string, data: string): void {
    this.#view?.write(agent, data).catch(() => {});
  }

  type(agent: Pick<AgentStatus, "id" | "pid" | "dialog">, data: string | Uint8Array): void {
    const seen = this.#lastSeen?.find(({ id, pid }) => id === agent.id && pid !== null);
    if (this.#isAstray) this.onLost("the service went away during the command before them.");
    else this.#queue.type(seen ?? agent, data, seen !== undefined);
  }
}
