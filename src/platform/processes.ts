import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { hasCode } from "../protocol/errors.js";
import { systemProgram } from "./programs.js";

/** Time to tidy up after a hang-up before a process is killed. */
export const hangUpGraceMs = 2000;

/** False if the process has ended, or is another user's. */
export function signal(pid: number, name: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    if (!hasCode(error, "ESRCH") && !hasCode(error, "EPERM")) throw error;
    return false;
  }
}

/** Also if it is suspended. On Windows this kills it. */
export function askToEnd(pid: number): void {
  signal(pid, "SIGTERM");
  if (process.platform !== "win32") signal(pid, "SIGCONT");
}

/** Signals the process group that `leader` heads. It is no error if the group has ended. */
export function signalGroup(leader: number | undefined, name: NodeJS.Signals): void {
  if (leader && process.platform !== "win32") signal(-leader, name);
}

/** Kills a running process and what it started: its process group, or on Windows its descendants. */
export function killTree(leader: number | undefined): void {
  if (process.platform !== "win32") signalGroup(leader, "SIGKILL");
  else if (leader) {
    const args = ["/pid", `${leader}`, "/t", "/f"];
    execFile(systemProgram("taskkill.exe"), args, { windowsHide: true }, (error) => {
      // A policy may forbid taskkill. Then at least the program itself ends.
      const noSuchProcess = 128;
      if (error && error.code !== noSuchProcess) signal(leader, "SIGKILL");
    });
  }
}

/** Whether a process, which need not be our child, ends within `waitMs`. */
export async function untilEnded(pid: number, waitMs: number): Promise<boolean> {
  const giveUpAt = performance.now() + waitMs;
  while (isRunning(pid) && performance.now() < giveUpAt) await delay(10);
  return !isRunning(pid);
}

export function isRunning(pid: number): boolean {
  try {
    if (process.platform !== "linux") return process.kill(pid, 0);
    // In a container an orphan may never be reaped. It shows as a zombie once its first thread has
    // gone, but holds its locks and sockets until the last has.
    const fields = statFields(pid);
    return fields[0] !== "Z" || Number(fields[17]) > 1;
  } catch {
    return false;
  }
}

/** Only Linux can tell. */
export function isSuspended(pid: number): boolean {
  try {
    return statFields(pid)[0] === "T";
  } catch {
    return false;
  }
}

/** What tells a running process from any other that has had its id. Only Linux has one. */
export function birthMark(pid: number): string | null {
  try {
    const boot = readFileSync("/proc/sys/kernel/random/boot_id", "latin1").trim();
    return isRunning(pid) ? `${boot} ${statFields(pid)[19]}` : null;
  } catch {
    return null;
  }
}

/** The process group that has `pid`'s terminal. Only Linux can tell. */
export function foregroundGroupOf(pid: number): number | null {
  try {
    return Number(statFields(pid)[5]);
  } catch {
    return null;
  }
}

/**
 * The process that `pid` has handed its terminal down to, as a sandbox's launcher does, or else
 * `pid` itself. Only Linux can tell.
 */
export function terminalHolderOf(pid: number): number {
  try {
    let at = pid;
    while (statFields(at)[4] === "0")
      at = Number.parseInt(readFileSync(`/proc/${at}/task/${at}/children`, "latin1"), 10);
    return at;
  } catch {
    return pid;
  }
}

/** The name of the program that heads a process group, or null if it has ended. Only Linux can tell. */
export function programOf(group: number): string | null {
  try {
    return basename(readFileSync(`/proc/${group}/cmdline`, "utf8").split("\0", 1)[0] ?? "") || null;
  } catch {
    return null;
  }
}

/** The fields after the command's name, which may itself hold spaces and brackets. */
export function statFields(pid: number): string[] {
  const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}
