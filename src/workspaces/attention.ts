import type { Agent } from "../agents/agent.js";
import type { TurnObserver } from "../agents/turns/turn-observer.js";
import { notify } from "../platform/desktop.js";
import type { Turn } from "../protocol/turns.js";

const fleetingMs = 1500;

export interface Sight {
  /** A front end is showing the agent. */
  shown(): boolean;
  /** It is shown, and the user has not turned to another window. */
  seen(): boolean;
}

/** Calls the user to an agent that is out of view, and puts it to sleep when nobody needs it. */
export class Attention implements TurnObserver {
  #sleep: NodeJS.Timeout | undefined;
  #dialog: string | null = null;
  #calling: NodeJS.Timeout | undefined;

  constructor(
    private readonly agent: Agent,
    private readonly sight: Sight,
    private readonly env: () => NodeJS.ProcessEnv,
  ) {
    agent.turns.observers.push(this);
    agent.on("changed", () => this.#review());
  }

  #review(): void {
    const { agent, sight } = this;
    if (sight.seen()) agent.unseen = false;

    const { dialog, state } = agent.status;
    if (dialog && !this.#dialog) this.#onDialog();
    if (!dialog) clearTimeout(this.#calling);
    this.#dialog = dialog;

    if (state !== "idle" || sight.shown() || !agent.atRest) {
      clearTimeout(this.#sleep);
      this.#sleep = undefined;
    } else {
      this.#sleep ??= setTimeout(() => this.#putToSleep(), agent.definition.sleepAfterMs).unref();
    }
  }

  /** An agent that is starting may show a question for a moment, and answer it itself. */
  #onDialog(): void {
    const call = (): void => {
      const { dialog } = this.agent.status;
      if (dialog && !this.sight.seen()) this.#notify("needs you", dialog);
    };
    if (this.agent.turns.currentTurn) call();
    else this.#calling = setTimeout(call, fleetingMs).unref();
  }

  /** Tells of a prompt that nobody waits for, and that has gone back to its draft. */
  onUnsent({ message }: Turn): void {
    if (!this.sight.seen()) this.#notify("did not get your prompt", message ?? "");
  }

  /** If its own work keeps it awake, nothing will tell when that ends, so it is asked again. */
  #putToSleep(): void {
    const timer = this.#sleep;
    void this.agent.sleep(() => this.#sleep === timer);
    if (this.agent.definition.sleep !== "never") this.#sleep?.refresh();
  }

  afterEnd({ origin, status, evidence, exitCode, reply, message }: Turn): void {
    // A delegated reply goes to the agent that asked, and a shell's prompt coming back is no news.
    const isShell = evidence === "idle" || exitCode !== undefined;
    const news = origin === "asked" || (origin === "typed" && !isShell);
    if (this.sight.seen() || !news || (status !== "done" && status !== "failed")) return;
    this.agent.unseen = true;
    if (!isShell) this.#notify(status === "done" ? "finished" : "failed", message ?? reply ?? "");
  }

  #notify(what: string, detail: string): void {
    const { name, notify: wanted } = this.agent.definition;
    if (wanted) void notify(this.env(), `${name} ${what}`, detail.slice(0, 200));
  }
}
