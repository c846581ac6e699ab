import type { Agent } from "../agents/agent.js";
import type { TurnObserver } from "../agents/turns/turn-observer.js";
import type { Turn } from "../protocol/turns.js";
import type { AttentionQueue } from "./attention-queue.js";
import { gistOf } from "./gist.js";

const fleetingMs = 1500;

/** Keeps one agent's news and its place in the queue up to date, and calls the user to it. */
export class Attention implements TurnObserver {
  #calling: NodeJS.Timeout | undefined;

  constructor(
    private readonly agent: Agent,
    private readonly queue: AttentionQueue,
    /** It is shown, and the user has not turned to another window. */
    private readonly isSeen: () => boolean,
  ) {
    agent.turns.observers.push(this);
    agent.on("changed", () => this.#review());
  }

  /** Tells of a prompt that nobody waits for, and that has gone back to its draft. */
  onUnsent({ message }: Turn): void {
    if (!this.isSeen()) this.queue.call(this.agent, "did not get your prompt", message ?? "");
  }

  afterEnd({ origin, status, evidence, exitCode, reply, message }: Turn): void {
    const { agent } = this;
    // A delegated reply goes to the agent that asked, and a shell's prompt coming back is no news.
    const isShell = evidence === "idle" || exitCode !== undefined;
    const isForUser = origin === "asked" || (origin === "typed" && !isShell);
    const hasCrashed = status === "exited" && !isShell && agent.status.exit !== null;
    const isOutcome = status === "done" || status === "failed" || hasCrashed;
    if (this.isSeen() || !isForUser || !isOutcome) return;
    const failed = status !== "done" || Boolean(exitCode);
    const text = gistOf(status === "done" ? reply || message : (message ?? reply));
    agent.news.outcome = { failed, text, since: Date.now() };
    if (!isShell) this.queue.call(agent, failed ? "failed" : "finished", text);
  }

  #review(): void {
    const { news, turns } = this.agent;
    if (this.isSeen()) news.outcome = null;

    const text = turns.machine?.dialog;
    if (text && !news.dialog) this.#onDialog();
    if (!text) clearTimeout(this.#calling);
    if (text !== news.dialog?.text) news.dialog = text ? { text, since: Date.now() } : null;
    this.queue.review(this.agent);
  }

  /** An agent that is starting may show a question for a moment, and answer it itself. */
  #onDialog(): void {
    const call = (): void => {
      const { dialog } = this.agent.status;
      if (dialog && !this.isSeen()) this.queue.call(this.agent, "needs you", gistOf(dialog));
    };
    if (this.agent.turns.currentTurn) call();
    else this.#calling = setTimeout(call, fleetingMs).unref();
  }
}
