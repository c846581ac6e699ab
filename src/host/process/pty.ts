import { spawn as spawnProgram } from "node:child_process";
import { randomUUID } from "node:crypto";
import { closeSync, constants, openSync } from "node:fs";
import { text } from "node:stream/consumers";
import { type IPty, spawn } from "node-pty";
import { lineageOf } from "../../platform/family.js";
import { ticksNow } from "../../platform/process-table.js";
import { hangUpGraceMs, killTree } from "../../platform/processes.js";
import { markName } from "../../platform/strays.js";
import type { Size } from "../../screen/screen.js";
import type { LineModes, RunSpec } from "../protocol.js";
import { Gatherer } from "./gatherer.js";
import { Offspring } from "./offspring.js";
import { PtyInput } from "./pty-input.js";

export interface PtyListener {
  /** Never cut inside an escape sequence. */
  onOutput(data: string): void;
  onExit(reason: string, code: number | null): void;
}

/** What node-pty has on Unix beyond its declared interface. */
interface UnixPty extends IPty {
  ptsName: string;
  fd: number;
  _socket: { destroyed: boolean };
}

/**
 * On Windows, node-pty keeps the console and a thread of a program that ended by itself, and the
 * host could never exit. Its `kill` frees them, but also hits whoever has that process id by now.
 */
function releaseConsole(pty: IPty): void {
  const { _agent: held } = pty as IPty & {
    _agent?: { inSocket: { destroy(): void }; _conoutSocketWorker: { dispose(): void } };
  };
  held?.inSocket.destroy();
  held?._conoutSocketWorker.dispose();
}

/** A program in a pseudo-terminal. When it ends, so does everything that it started. */
export class Pty {
  readonly #pty: IPty;
  readonly #input: PtyInput | null;
  readonly #offspring: Offspring;
  readonly #exited: Promise<void>;
  #farEnd: number | null;
  #running = true;
  #stopping = false;
  #force: NodeJS.Timeout | undefined;

  constructor({ argv, verbatim, cwd, env, size }: RunSpec, { onOutput, onExit }: PtyListener) {
    const [program, ...args] = argv;
    const words = verbatim ? args.join(" ") : args;
    const mark = randomUUID();
    const place = { cwd, env: { ...env, [markName]: mark } };
    const bornAt = process.platform === "linux" ? ticksNow() : null;
    this.#pty = spawn(program, words, { name: "xterm-256color", ...place, ...size });
    const unix = "ptsName" in this.#pty ? (this.#pty as UnixPty) : null;
    const gap =
      unix && bornAt !== null
        ? { since: bornAt, runSince: bornAt, mark, terminal: unix.ptsName }
        : undefined;
    this.#offspring = new Offspring({ ...lineageOf(this.pid), gap });
    this.#input = unix && new PtyInput(unix.fd, () => !unix._socket.destroyed);

    // Node takes a hang-up after a short read for the end of a stream, and a PTY's reads are always
    // short, so a program's last output would be lost. With the far end held open there is none.
    this.#farEnd = unix && openSync(unix.ptsName, constants.O_RDWR | constants.O_NOCTTY);

    const output = new Gatherer((data) => {
      onOutput(data);
      this.#offspring.onActivity();
    });
    this.#pty.onData((data) => output.add(data));
    this.#exited = new Promise((done) => {
      this.#pty.onExit(async ({ exitCode, signal: fatal }) => {
        output.flush();
        this.#running = false;
        clearTimeout(this.#force);
        releaseConsole(this.#pty);
        await this.#offspring.end();
        // Only now, because until then the terminal's name must not be given to another.
        if (this.#farEnd !== null) closeSync(this.#farEnd);
        this.#farEnd = null;
        onExit(
          fatal ? `ended by signal ${fatal}` : `exited with code ${exitCode}`,
          fatal ? null : exitCode,
        );
        done();
      });
    });
  }

  get pid(): number {
    return this.#pty.pid;
  }

  get isRunning(): boolean {
    return this.#running;
  }

  /** Null where the system does not tell. */
  async lineModes(): Promise<LineModes | null> {
    if (this.#farEnd === null) return null;
    const stty = spawnProgram("stty", ["-a"], { stdio: [this.#farEnd, "pipe", "ignore"] });
    stty.on("error", () => {});
    const settings = stty.stdout ? await text(stty.stdout).catch(() => "") : "";
    if (!settings.includes("icanon")) return null;
    const on = new Set(settings.split(/\s/));
    return { collects: on.has("icanon"), echoes: on.has("echo"), signals: on.has("isig") };
  }

  write(data: string | Uint8Array): void {
    if (!this.#running) return;
    if (this.#input) this.#input.write(Buffer.from(data));
    else this.#pty.write(typeof data === "string" ? data : Buffer.from(data));
    this.#offspring.onActivity();
  }

  resize({ cols, rows }: Size): void {
    if (this.#input && !this.#input.isOpen()) return;
    try {
      this.#pty.resize(cols, rows);
    } catch {
      // The PTY closes a moment before its exit is reported.
    }
  }

  async stop(): Promise<void> {
    if (!this.#running || this.#stopping) return this.#exited;
    this.#stopping = true;
    await this.#offspring.hangUp();
    if (!this.#running) return this.#exited;
    const onWindows = process.platform === "win32";
    if (onWindows) this.#pty.kill();
    const kill = (): void => (onWindows ? killTree(this.pid) : void this.#offspring.kill());
    this.#force = setTimeout(kill, hangUpGraceMs);
    await this.#exited;
  }
}
