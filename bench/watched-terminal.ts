import { EventEmitter, once } from "node:events";
import { type IPty, spawn } from "node-pty";

const giveUpMs = 60_000;

/** A program in a PTY, and the moment at which it prints something. */
export class WatchedTerminal {
  readonly #pty: IPty;
  readonly #exited: Promise<unknown>;
  readonly #sightings = new EventEmitter();
  #awaited: { text: string; output: string } | null = null;

  constructor([program = "", ...args]: string[], cwd: string, env: NodeJS.ProcessEnv) {
    this.#pty = spawn(program, args, { name: "xterm-256color", cols: 120, rows: 40, cwd, env });
    this.#exited = new Promise((resolve) => this.#pty.onExit(resolve));
    this.#pty.onData((data) => {
      if (!this.#awaited) return;
      const { text, output } = this.#awaited;
      this.#awaited.output = output.slice(-text.length) + data;
      if (!this.#awaited.output.includes(text)) return;
      this.#awaited = null;
      this.#sightings.emit("seen", process.hrtime.bigint());
    });
  }

  /** Resolves with the time at which `text` is next printed. */
  async prints(text: string): Promise<bigint> {
    this.#awaited = { text, output: "" };
    const [time] = await once(this.#sightings, "seen", { signal: AbortSignal.timeout(giveUpMs) });
    return time;
  }

  /** Returns the time at which the keys were sent. */
  type(keys: string): bigint {
    const time = process.hrtime.bigint();
    this.#pty.write(keys);
    return time;
  }

  async stop(): Promise<void> {
    this.#pty.kill();
    await this.#exited;
  }
}
