import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { onTestFinished } from "vitest";
import { birthMark, signal } from "../../src/platform/processes.js";

export const parentAgent = {
  id: "parent",
  command: process.execPath,
  args: [resolve("test/support/parent-agent.mjs")],
};

/** Kills it with the test, unless it has ended by then. */
export function endWithTest(pid: number) {
  const mark = birthMark(pid);
  onTestFinished(() => void (mark && birthMark(pid) === mark && signal(pid, "SIGKILL")));
  return pid;
}

/** The process ids in what the parent agent printed, by the words that it was given. */
export function pidsIn(printed: string) {
  const found = [...printed.matchAll(/(\w+)=(\d+)/g)];
  return Object.fromEntries(found.map(([, word, pid]) => [word, endWithTest(Number(pid))]));
}

/** Has the tmux server that the agent started in `folder` run a command, and returns its pid. */
export function openInTmux(folder: string, command = "sleep 600") {
  const args = ["-S", "tmux.socket", "neww", "-d", "-P", "-F", "#{pane_pid}", command];
  return endWithTest(Number(execFileSync("tmux", args, { cwd: folder })));
}
