import type { Agent } from "../agents/agent.js";
import type { Alert, TerminalChunk, TerminalNews } from "../protocol/frames.js";
import { limits } from "../protocol/limits.js";
import type { Traits } from "../protocol/traits.js";
import type { Size } from "../screen/screen.js";

/** A bell that rings again sooner is not passed on. */
const bellMs = 100;

export interface ViewerOptions {
  /** It stays on this one. */
  pinned?: Agent | null;
  scrollback?: number | null;
  panes?: boolean | null;
  alerts?: boolean | null;
}

/**
 * One front end's stream of terminals. A viewer that runs out of credit is sent nothing until it
 * grants more, and then gets fresh screens. It never holds an agent back.
 */
export class Viewer {
  usedAt: number = Date.now();
  traits: Traits | null = null;
  agents: readonly Agent[] = [];
  #focus: Agent | null = null;
  #credit: number = limits.streamCreditBytes;
  #offset = 0;
  /** Those of its agents whose output it has missed. */
  readonly #behind = new Set<Agent>();
  /** The last of each kind that it had no credit for. */
  readonly #missed = new Map<Alert["alert"], [Agent, Alert]>();
  #rangAt = Number.NEGATIVE_INFINITY;

  constructor(
    public size: Size,
    private readonly send: (payload: TerminalChunk | TerminalNews) => void,
    readonly options: ViewerOptions = {},
  ) {}

  /** Sends the screens that it does not have yet. */
  arrange(agents: readonly Agent[], focus: Agent): void {
    const before = this.agents;
    const isSame = agents.length === before.length && agents.every((one, at) => one === before[at]);
    if (isSame && focus === this.#focus) return;
    [this.agents, this.#focus] = [agents, focus];
    if (this.options.panes)
      this.send({ kind: "layout", focus: focus.id, panes: agents.map(({ id }) => id) });
    for (const agent of before) if (!agents.includes(agent)) this.#behind.delete(agent);
    for (const agent of agents) if (!before.includes(agent)) this.show(agent);
  }

  show(agent: Agent): void {
    // Scrollback would only slow a viewer that is already too slow.
    const scrollback = this.#behind.delete(agent) ? 0 : (this.options.scrollback ?? 0);
    if (this.#credit <= 0) {
      this.#behind.add(agent);
      return;
    }
    const { cols, rows } = agent.screen.terminal;
    const data = agent.screen.snapshot(scrollback);
    this.send({ kind: "screen", cols, rows, ...this.#spend(agent, data) });
  }

  forward(agent: Agent, output: string): void {
    if (this.#credit <= 0) this.#behind.add(agent);
    if (!this.#behind.has(agent)) this.send({ kind: "output", ...this.#spend(agent, output) });
  }

  alert(agent: Agent, alert: Alert): void {
    if (alert.alert === "bell") {
      if (performance.now() - this.#rangAt < bellMs) return;
      this.#rangAt = performance.now();
    }
    if (this.#credit <= 0) {
      this.#missed.set(alert.alert, [agent, alert]);
      return;
    }
    this.#missed.delete(alert.alert);
    this.#credit -= Buffer.byteLength(alert.data);
    this.send({ kind: "alert", agentId: agent.id, ...alert });
  }

  grant(bytes: number): void {
    this.#credit = Math.min(this.#credit + bytes, limits.streamCreditBytes);
    for (const missed of [...this.#missed.values()]) this.alert(...missed);
    for (const agent of [...this.#behind]) this.show(agent);
  }

  #spend(agent: Agent, data: string): Omit<Extract<TerminalChunk, { kind: "output" }>, "kind"> {
    const offset = this.#offset;
    const bytes = Buffer.byteLength(data);
    this.#offset += bytes;
    this.#credit -= bytes;
    return { agentId: agent.id, offset, data, seq: agent.terminal?.drawn ?? 0 };
  }
}
