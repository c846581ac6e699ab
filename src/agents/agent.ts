import { EventEmitter, once } from "node:events";
import { closeSync, constants, openSync } from "node:fs";
import { resolve } from "node:path";
import { type IPty, spawn } from "node-pty";
import which from "which";
import type { AgentDefinition } from "../config/agents.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import type { AgentStatus } from "../protocol/state.js";
import { Screen } from "../screen/screen.js";
import { splitUnfinished } from "../screen/sequences.js";

export interface Size {
  cols: number;
  rows: number;
}

interface AgentEvents {
  /** The status changed. */
  changed: [];
  output: [data: string];
  /** The screen changed in a way that output does not describe: it was replaced or resized. */
  repaint: [];
}

/** Time to tidy up after a hang-up before the process is killed. */
const stopGraceMs = 2000;
const lastOutputLines = 20;

/** One program in a PTY, and the screen that it has drawn. */
export class Agent extends EventEmitter<AgentEvents> {
  #pty: IPty | null = null;
  #screen: Screen | null = null;
  #exit: AgentStatus["exit"] = null;
  #size: Size = { cols: 80, rows: 24 };

  constructor(
    public definition: AgentDefinition,
    private readonly folder: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    super();
  }

  get id(): string {
    return this.definition.id;
  }

  get status(): AgentStatus {
    const { id, name, kind } = this.definition;
    const state = this.#pty ? "idle" : this.#exit ? "exited" : "stopped";
    return { id, name, kind, state, pid: this.#pty?.pid ?? null, exit: this.#exit };
  }

  get screen(): Screen {
    if (!this.#screen) {
      this.#screen = new Screen(this.#size.cols, this.#size.rows);
      // This screen alone answers the program's queries, whether or not anyone is watching.
      this.#screen.terminal.onData((answer) => this.#pty?.write(answer));
    }
    return this.#screen;
  }

  /** Starts the program unless it is running. A failure to start shows as the state `exited`. */
  start(): void {
    if (this.#pty) return;
    this.#screen?.dispose();
    this.#screen = null;
    this.#exit = null;
    try {
      this.#pty = this.#spawn();
    } catch (error) {
      this.#exit = { reason: toFailure(error).message, code: null, lastOutput: "" };
    }
    this.emit("repaint");
    this.emit("changed");
  }

  write(data: string | Uint8Array): void {
    if (!this.#pty) {
      throw new FlickmuxError(
        "agent_not_running",
        `${this.definition.name} is not running. Start it: flickmux switch ${this.id}`,
      );
    }
    this.#pty.write(typeof data === "string" ? data : Buffer.from(data));
  }

  resize({ cols, rows }: Size): void {
    if (cols === this.#size.cols && rows === this.#size.rows) return;
    this.#size = { cols, rows };
    this.#screen?.terminal.resize(cols, rows);
    try {
      this.#pty?.resize(cols, rows);
    } catch {
      // The PTY closes a moment before its exit is reported.
    }
    this.emit("repaint");
  }

  async stop(): Promise<void> {
    const pty = this.#pty;
    if (!pty) return;
    const force = setTimeout(() => pty.kill("SIGKILL"), stopGraceMs);
    pty.kill();
    while (this.#pty === pty) await once(this, "changed");
    clearTimeout(force);
  }

  #spawn(): IPty {
    const { command, args } = this.definition;
    const env = {
      ...this.env,
      COLORTERM: "truecolor",
      ...this.definition.env,
    } as NodeJS.ProcessEnv;
    const located = command.includes("/") ? resolve(this.folder, command) : command;
    const program = which.sync(located, { path: env.PATH, nothrow: true });
    if (!program) throw new Error(`command not found: ${command}`);

    const pty = spawn(program, args, {
      name: "xterm-256color",
      cwd: this.folder,
      env,
      ...this.#size,
    });
    holdOpen(pty);
    let held = "";
    pty.onData((data) => {
      const [whole, rest] = splitUnfinished(held + data);
      held = rest;
      if (whole === "") return;
      this.screen.write(whole);
      this.emit("output", whole);
    });
    pty.onExit(({ exitCode, signal }) => {
      this.#pty = null;
      this.#exit = {
        reason: signal ? `ended by signal ${signal}` : `exited with code ${exitCode}`,
        code: signal ? null : exitCode,
        lastOutput: this.screen.text().split("\n").slice(-lastOutputLines).join("\n").slice(-4000),
      };
      this.emit("changed");
    });
    return pty;
  }
}

/**
 * Node takes a hang-up after a short read for the end of a stream, and a PTY's reads are always
 * short, so a program's last output would be lost. With the far end held open there is no hang-up.
 */
function holdOpen(pty: IPty): void {
  const { ptsName } = pty as IPty & { ptsName?: string };
  if (!ptsName) return;
  const descriptor = openSync(ptsName, constants.O_RDWR | constants.O_NOCTTY);
  pty.onExit(() => closeSync(descriptor));
}
