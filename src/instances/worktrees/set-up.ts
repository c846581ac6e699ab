import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { lineageOf } from "../../platform/family.js";
import { killTree } from "../../platform/processes.js";
import type { Place } from "../../platform/programs.js";
import { endWithThisProcess } from "../../platform/reaper.js";
import { lastOf, lastOutputMs, whyFailed } from "../../platform/run-failure.js";
import { refuse } from "../../protocol/errors.js";
import { limits } from "../../protocol/limits.js";

/** Runs an approved command to its end. Throws, with its last output, unless it succeeds. */
export async function runSetUp(command: string, place: Place, giveUp: AbortSignal): Promise<void> {
  const child = spawn(command, {
    ...place,
    shell: true,
    detached: process.platform !== "win32",
    windowsHide: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let tail = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      tail = (tail + text).slice(-limits.runOutputChars);
    });
  }
  let why: string | undefined;
  const endAs = (reason: string) => (): void => {
    why = `The set-up command ${reason}`;
    killTree(child.pid);
  };
  const minutes = limits.setUpMinutes;
  const timer = setTimeout(endAs(`took over ${minutes} minutes`), minutes * 60_000);
  const cancel = endAs("was cancelled");
  if (giveUp.aborted) cancel();
  giveUp.addEventListener("abort", cancel);
  const reaper = child.pid ? endWithThisProcess(lineageOf(child.pid)) : null;
  const closed = once(child, "close").catch(() => {});
  try {
    const [code, signal] = await once(child, "exit");
    await Promise.race([closed, delay(lastOutputMs)]);
    why ??= whyFailed("The set-up command", { code, signal }) ?? undefined;
    if (why) refuse(`${why}, so no agent was made.\n${lastOf(tail)}`.trimEnd());
  } finally {
    clearTimeout(timer);
    giveUp.removeEventListener("abort", cancel);
    reaper?.withdraw();
  }
}
