import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { type BirpcReturn, createBirpc } from "birpc";
import { type Failure, FlickmuxError } from "../protocol/errors.js";
import type { ServiceEndpoints } from "../transport/endpoints.js";
import type { InputCalls, Notice } from "./messages.js";

/** The process runs little JavaScript. Without the optimising compiler it is 4 MiB smaller. */
const nodeFlags = ["--max-semi-space-size=1", "--v8-pool-size=1", "--no-opt", "--always-sparkplug"];
const exitGraceMs = 1000;
const heartbeatMs = 5000;
/** Longer than the hook itself may block on a hung display. */
const answerMs = 3000;

/** The service's handle on one run of the input process. */
export class InputProcess {
  readonly exited: Promise<unknown>;
  readonly #child: ChildProcess;
  readonly #rpc: BirpcReturn<InputCalls, object, false>;

  constructor(
    { gestures, secretKey }: Pick<ServiceEndpoints, "gestures" | "secretKey">,
    onNotice: (notice: Notice) => void,
  ) {
    this.#child = fork(new URL("./main.js", import.meta.url), [gestures], {
      // Other users can read a command line.
      env: { ...process.env, FLICKMUX_SECRET_KEY: secretKey },
      execArgv: nodeFlags,
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      // Ctrl-C or Ctrl-Z at the service's terminal must not catch the hook holding a press.
      detached: true,
    });
    // By way of the console, so that a crash reaches the service's log.
    if (this.#child.stderr) createInterface(this.#child.stderr).on("line", console.error);
    this.#rpc = createBirpc<InputCalls, object, false>(
      {},
      {
        on: (receive) =>
          void this.#child.on("message", (message: Notice | object) =>
            "type" in message ? onNotice(message) : receive(message),
          ),
        post: (message) => this.#child.send(message, (error) => error && this.#rpc.$close()),
        proxify: false,
        // The heartbeat notices a process that hangs.
        timeout: -1,
      },
    );
    // A stopped process keeps its grab and so swallows every click. Being stopped raises SIGCHLD.
    const probe = (): void => this.#probe();
    const heartbeat = setInterval(probe, heartbeatMs).unref();
    process.on("SIGCHLD", probe);
    this.exited = once(this.#child, "exit")
      .catch(() => {})
      .then(() => {
        clearInterval(heartbeat);
        process.off("SIGCHLD", probe);
        this.#rpc.$close();
      });
  }

  get pid(): number | null {
    return this.#child.pid ?? null;
  }

  call<Name extends keyof InputCalls>(
    name: Name,
    ...args: Parameters<InputCalls[Name]>
  ): Promise<Awaited<ReturnType<InputCalls[Name]>>> {
    return this.#rpc.$call(name, ...args).catch((failure: Error | Failure) => {
      if (!(failure instanceof Error)) throw new FlickmuxError(failure.code, failure.message);
      throw this.#rpc.$closed ? unavailable() : failure;
    });
  }

  async stop(): Promise<void> {
    const force = setTimeout(() => this.#child.kill("SIGKILL"), exitGraceMs);
    // Windows has no signal that a process can answer, and a withheld press would be lost.
    if (process.platform === "win32" && this.#child.connected) this.#child.disconnect();
    else this.#child.kill();
    await this.exited;
    clearTimeout(force);
  }

  /** Kills the process if it does not answer, which gives the mouse back. */
  #probe(): void {
    let answered = false;
    // After a stall of the service itself, the answer may be waiting to be read.
    const judge = (): unknown => setImmediate(() => answered || this.#child.kill("SIGKILL"));
    const timer = setTimeout(judge, answerMs).unref();
    const settle = (): void => {
      answered = true;
      clearTimeout(timer);
    };
    this.call("ping").then(settle, settle);
  }
}

export function unavailable(): FlickmuxError {
  return new FlickmuxError(
    "input_unavailable",
    "The input process is not running. It restarts by itself; if it keeps failing, see `flickmux logs`.",
  );
}
