import type { Agent } from "../agents/agent.js";
import type { TerminalChunk } from "../protocol/frames.js";
import { limits } from "../protocol/limits.js";
import type { Size } from "../screen/screen.js";

/**
 * One front end's stream of an agent's terminal. A viewer that runs out of credit is sent nothing
 * until it grants more, and then gets a fresh screen. It never holds the agent back.
 */
export class Viewer {
  usedAt: number = Date.now();
  #credit: number = limits.streamCreditBytes;
  #offset = 0;
  #behind = false;
  /** A screen that is being made, and the output that is to follow it. */
  #coming: { giveUp: AbortController; output: string; sent: Promise<void> } | null = null;

  constructor(
    public size: Size,
    private readonly send: (chunk: TerminalChunk) => void,
    private readonly scrollback = 0,
  ) {}

  show(agent: Agent): void {
    // Scrollback would only slow a viewer that is already too slow.
    const scrollback = this.#behind ? 0 : this.scrollback;
    this.close();
    this.#behind = this.#credit <= 0;
    if (this.#behind) return;
    const { cols, rows } = agent.screen.terminal;
    const send = (data: string): void =>
      this.send({ kind: "screen", cols, rows, ...this.#spend(agent, data) });
    const giveUp = new AbortController();
    const snapshot = agent.screen.snapshotInSlices(scrollback, giveUp.signal);
    if (typeof snapshot === "string") {
      send(snapshot);
      return;
    }
    const sent = snapshot.then((data) => {
      if (giveUp.signal.aborted) return;
      const output = this.#coming?.output;
      this.#coming = null;
      send(data);
      if (output) this.forward(agent, output);
    });
    this.#coming = { giveUp, output: "", sent };
  }

  /** Resolves when no screen is still being made for it. */
  async shown(): Promise<void> {
    while (this.#coming) await this.#coming.sent;
  }

  /** Gives up a screen that is being made. */
  close(): void {
    this.#coming?.giveUp.abort();
    this.#coming = null;
  }

  forward(agent: Agent, output: string): void {
    if (this.#coming) {
      this.#coming.output += output;
      if (this.#coming.output.length < limits.streamCreditBytes) return;
      // It would be behind at once, so it gets what a viewer that is behind gets.
      this.#behind = true;
      this.show(agent);
      return;
    }
    this.#behind ||= this.#credit <= 0;
    if (!this.#behind) this.send({ kind: "output", ...this.#spend(agent, output) });
  }

  grant(agent: Agent, bytes: number): void {
    this.#credit = Math.min(this.#credit + bytes, limits.streamCreditBytes);
    if (this.#behind) this.show(agent);
  }

  #spend(agent: Agent, data: string): { agentId: string; offset: number; data: string } {
    const offset = this.#offset;
    const bytes = Buffer.byteLength(data);
    this.#offset += bytes;
    this.#credit -= bytes;
    return { agentId: agent.id, offset, data };
  }
}
