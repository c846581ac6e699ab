import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { FlickmuxError } from "../protocol/errors.js";
import type { Call, HookStatus, InputCalls, Report } from "./messages.js";

/** The process is small and mostly idle, so a small young generation and one worker are enough. */
const nodeFlags = ["--max-semi-space-size=1", "--v8-pool-size=1"];
const exitGraceMs = 1000;

/** The service's handle on one run of the input process. */
export class InputProcess {
  readonly exited: Promise<unknown>;
  readonly #child: ChildProcess;
  readonly #pending = new Map<
    number,
    { resolve(value: unknown): void; reject(error: Error): void }
  >();
  #lastId = 0;

  constructor(onStatus: (status: HookStatus) => void) {
    this.#child = fork(new URL("./main.js", import.meta.url), {
      execArgv: nodeFlags,
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
      // Ctrl-C or Ctrl-Z at the service's terminal must not catch the hook holding a press.
      detached: true,
    });
    this.#child.on("message", (report: Report) => {
      if (report.type === "status") return onStatus(report.status);
      const pending = this.#pending.get(report.id);
      this.#pending.delete(report.id);
      if (report.type === "result") pending?.resolve(report.value);
      else pending?.reject(new FlickmuxError(report.failure.code, report.failure.message));
    });
    this.exited = once(this.#child, "exit")
      .catch(() => {})
      .then(() => {
        for (const { reject } of this.#pending.values()) reject(unavailable());
      });
  }

  get pid(): number | null {
    return this.#child.pid ?? null;
  }

  call<Name extends keyof InputCalls>(
    name: Name,
    ...args: Parameters<InputCalls[Name]>
  ): Promise<Awaited<ReturnType<InputCalls[Name]>>> {
    const call: Call = { id: ++this.#lastId, name, args };
    return new Promise((resolve, reject) => {
      this.#pending.set(call.id, { resolve, reject });
      this.#child.send(call, (error) => error && reject(unavailable()));
    });
  }

  async stop(): Promise<void> {
    const force = setTimeout(() => this.#child.kill("SIGKILL"), exitGraceMs);
    this.#child.kill();
    await this.exited;
    clearTimeout(force);
  }
}

export function unavailable(): FlickmuxError {
  return new FlickmuxError(
    "input_unavailable",
    "The input process is not running. It restarts by itself; if it keeps failing, see the service's log.",
  );
}
