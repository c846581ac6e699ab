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

  constructor(
    public size: Size,
    private readonly send: (chunk: TerminalChunk) => void,
    private readonly scrollback = 0,
  ) {}

  show(agent: Agent): void {
    // Scrollback would only slow a viewer that is already too slow.
    const scrollback = this.#behind ? 0 : this.scrollback;
    this.#behind = this.#credit <= 0;
    if (this.#behind) return;
    const { cols, rows } = agent.screen.terminal;
    this.send({
      kind: "screen",
      cols,
      rows,
      ...this.#spend(agent, agent.screen.snapshot(scrollback)),
    });
  }

  forward(agent: Agent, output: string): void {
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
