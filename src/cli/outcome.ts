import type { AskResult } from "../client/index.js";
import { oneLine } from "../screen/sequences.js";
import { type JsonOption, report } from "./output.js";

export interface OutcomeOptions extends JsonOption {
  exitStatus?: boolean;
}

export const exitStatusFlag = ["--exit-status", "exit as the shell's command did"] as const;

/** Prints how a turn ended, and exits accordingly. */
export function reportOutcome(
  options: OutcomeOptions,
  result: AskResult & { rule?: string },
): void {
  const { agentId, status, reply, message, exitCode } = result;
  const printed = options.exitStatus ? { ...result, exitCode: exitCode ?? null } : result;
  if (options.json || reply) report(options, printed, reply ?? "");
  if (status !== "done" || message)
    console.error(oneLine(`${agentId}: ${status}${message ? `: ${message}` : ""}`));
  process.exitCode = status === "done" ? 0 : 1;
  if (!options.exitStatus) return;
  if (exitCode) process.exitCode = exitCode;
  if (exitCode !== undefined || status !== "done") return;
  console.error(`${agentId} gave no exit status. Only an interactive bash, zsh or fish does.`);
  process.exitCode = 1;
}
