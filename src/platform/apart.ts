import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import type { Place } from "./programs.js";

/** At login the disk is cold, and systemd is busy. */
const probeMs = 5000;
/** Or else systemd ends all in the scope when the kernel kills one of them for its memory. */
const outliveOthers = "--property=OOMPolicy=continue";
/** From 254 on it can be told not to expand `$` in arguments, as later versions would. */
const verbatim = "--expand-environment=no";

/**
 * The words to put before a command so that it does not end with this process: systemd ends all
 * that is in a unit's cgroup with the unit. They run the command in their own place. `more` are
 * flags for systemd-run.
 */
export async function wordsToSetApart(place: Place, more: string[] = []): Promise<string[]> {
  if (!isInUnit()) return [];
  const scope = ["--user", "--scope", "--quiet", "--collect", ...more];
  // An older systemd refuses what it does not know.
  for (const flags of [[...scope, outliveOthers, verbatim], [...scope, outliveOthers], scope]) {
    const probe = promisify(execFile)("systemd-run", [...flags, "--", "true"], {
      ...place,
      timeout: probeMs,
    });
    if (await probe.catch(() => false)) return ["systemd-run", ...flags, "--"];
    if (probe.child.killed) break;
  }
  return [];
}

/** Flags that keep a scope until this process's unit has stopped. A logout would end both at once. */
export async function flagsToStopLast(): Promise<string[]> {
  const cgroups = await readFile("/proc/self/cgroup", "utf8").catch(() => "");
  const unit = /^(?:0:|\d+:name=systemd):.*\/([\w.@-]+\.service)$/m.exec(cgroups)?.[1];
  return unit ? [`--property=Before=${unit}`] : [];
}

/** Other units' programs, such as a terminal's shell, inherit this and count as well. */
export function isInUnit(): boolean {
  return process.platform === "linux" && Boolean(process.env.INVOCATION_ID);
}
