import { randomUUID } from "node:crypto";
import { lineageOf } from "../platform/family.js";
import { isWindowed } from "../platform/find-program.js";
import { passedVariables } from "../platform/passed-variables.js";
import { killTree } from "../platform/processes.js";
import { endWithThisProcess } from "../platform/reaper.js";
import { lastOf, lastOutputMs, whyFailed } from "../platform/run-failure.js";
import type { EventPayload } from "../protocol/events.js";
import { limits } from "../protocol/limits.js";
import type { ActionDefinition } from "./action.js";
import { commandFor, locate, start } from "./command.js";
import type { Effect } from "./undo-stack.js";

type RunFailure = EventPayload<"run.failed">;

/** The effect of an action that goes on after it has returned. */
export interface Started extends Effect {
  runId: string;
  /** Settles only if it fails. */
  failed: Promise<RunFailure>;
}

export function isStarted(effect: Effect): effect is Started {
  return "runId" in effect;
}

/** Starts a command and returns. Its end is reported as `run.finished`, after any `run.failed`. */
export const run: ActionDefinition<"run"> = {
  async run(context, action): Promise<Started> {
    const { workspace, publish, shutdown } = context;
    const { command, env = [], timeoutSeconds = 30 } = action;
    const toRun = commandFor(context, action, passedVariables(context.env, env));
    const { program } = toRun;
    const onWindows = process.platform === "win32";
    const child = await start(toRun, {
      // A group of its own, so that a timeout also ends whatever it started. On Windows this would
      // take its console away, and whatever it starts would open one.
      detached: !onWindows,
      // Hiding the console would also hide an application's first window.
      windowsHide: onWindows && !(await isWindowed(await locate(toRun))),
      stdio: ["ignore", "pipe", "pipe"],
    });

    const result = { output: "", truncated: false, timedOut: false };
    let tail = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding("utf8").on("data", (text: string) => {
        const room = limits.runOutputChars - result.output.length;
        result.truncated ||= text.length > room;
        result.output += text.slice(0, room);
        tail = (tail + text).slice(-limits.runOutputChars);
      });
    }

    const runId = randomUUID();
    let fail: (reason: string | null) => void = () => {};
    const failed = new Promise<RunFailure>((resolve) => {
      fail = (reason) => {
        if (reason === null || shutdown.aborted) return;
        fail = () => {};
        const failure = { runId, command, reason, lastOutput: lastOf(tail) };
        publish("run.failed", failure, workspace.scope());
        resolve(failure);
      };
    });

    function end(): void {
      // A group outlives its leader, but Windows may have given an ended program's id to another.
      if (!onWindows || child.exitCode === null) killTree(child.pid);
      // A daemon that left the group may still hold the pipes.
      child.stdout?.destroy();
      child.stderr?.destroy();
    }
    const timeOut = (): void => {
      result.timedOut = true;
      fail(`${program} timed out after ${timeoutSeconds} s`);
      end();
    };
    const timer = timeoutSeconds > 0 ? setTimeout(timeOut, timeoutSeconds * 1000) : undefined;
    shutdown.addEventListener("abort", end);
    const reaper = child.pid ? endWithThisProcess(lineageOf(child.pid)) : null;
    child.on("exit", (code, signal) => {
      setTimeout(() => fail(whyFailed(program, { code, signal })), lastOutputMs).unref();
    });
    child.on("close", (code, signal) => {
      fail(whyFailed(program, { code, signal }));
      clearTimeout(timer);
      reaper?.withdraw();
      shutdown.removeEventListener("abort", end);
      publish("run.finished", { command, code, ...result, runId }, workspace.scope());
    });
    return { message: `Started ${program}`, runId, failed };
  },
};
