import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import { killAll, lineageOf } from "../platform/family.js";
import { findProgram, whyNotFound } from "../platform/find-program.js";
import { commandLine, type Place } from "../platform/programs.js";
import { endWithThisProcess } from "../platform/reaper.js";
import { lastOutputMs } from "../platform/run-failure.js";
import { refuse, toFailure } from "../protocol/errors.js";
import { CappedOutput } from "./capped-output.js";

export interface Job extends Place {
  argv: string[];
  stdin?: string;
  timeoutMs: number;
  /** Of stdout, and of stderr. */
  maxOutputChars: number;
  signal: AbortSignal;
}

export interface JobResult {
  /** Null if a signal ended it. */
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
  timedOut: boolean;
  /** The middle of some output is left out, and the place is marked. */
  cut: boolean;
}

/**
 * Runs one program, with no shell and no terminal. A time-out, an abort and the death of this process
 * each end all that it started. Rejects if it cannot start, and after an abort.
 */
export async function runProcess(job: Job): Promise<JobResult> {
  job.signal.throwIfAborted();
  const child = await start(job);
  const lineage = lineageOf(child.pid as number);
  const reaper = endWithThisProcess(lineage);
  const stdout = new CappedOutput(job.maxOutputChars);
  const stderr = new CappedOutput(job.maxOutputChars);
  child.stdout?.on("data", (chunk: Buffer) => stdout.add(chunk));
  child.stderr?.on("data", (chunk: Buffer) => stderr.add(chunk));
  // It need not read its input.
  child.stdin?.on("error", () => {}).end(job.stdin);

  let timedOut = false;
  let ending: Promise<void> | undefined;
  const end = (): void => {
    ending ??= killAll(lineage);
  };
  const timer = setTimeout(() => {
    timedOut = true;
    end();
  }, job.timeoutMs);
  job.signal.addEventListener("abort", end);
  if (job.signal.aborted) end();

  const closed = once(child, "close");
  const [exitCode, signal] = await once(child, "exit");
  clearTimeout(timer);
  // What it left running may hold the pipes open. The extra turn reads what is in them.
  await Promise.race([closed, delay(lastOutputMs).then(() => nextTurn())]);
  job.signal.removeEventListener("abort", end);
  await ending;
  for (const stream of child.stdio) stream?.destroy();
  reaper.withdraw();
  job.signal.throwIfAborted();
  const output = { stdout: stdout.finish(), stderr: stderr.finish() };
  return { exitCode, signal, ...output, timedOut, cut: stdout.isCut || stderr.isCut };
}

async function start({ argv, cwd, env }: Job): Promise<ChildProcess> {
  const [program = "", ...args] = argv;
  try {
    const line = commandLine(program, args, { cwd, env });
    const detached = process.platform !== "win32";
    const child = spawn(line.command, line.args, { ...line.options, detached, windowsHide: true });
    await once(child, "spawn");
    return child;
  } catch (error) {
    const cannotRun = (why: string): never => refuse(`Cannot run ${program} in ${cwd}. ${why}`);
    if (!existsSync(cwd)) cannotRun("That folder does not exist.");
    if (!(await findProgram(program, { cwd, env }))) cannotRun(whyNotFound(argv));
    return cannotRun(toFailure(error).message);
  }
}
