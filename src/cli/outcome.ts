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
  if (options.json || result.reply)
    report(options, printedOutcome(options, result), result.reply ?? "");
  process.exitCode = judge(options, result);
}

/** As JSON has it. */
export function printedOutcome({ exitStatus }: OutcomeOptions, result: AskResult): object {
  return exitStatus ? { ...result, exitCode: result.exitCode ?? null } : result;
}

/** Says what is amiss with a turn, if anything, and returns the code to exit with. */
export function judge({ exitStatus }: OutcomeOptions, result: AskResult): number {
  const { agentId, status, message, exitCode } = result;
  if (status !== "done" || message)
    console.error(oneLine(`${agentId}: ${status}${message ? `: ${message}` : ""}`));
  if (exitStatus && exitCode) return exitCode;
  if (status !== "done") return 1;
  if (!exitStatus || exitCode !== undefined) return 0;
  console.error(`${agentId} gave no exit status. Only an interactive bash, zsh or fish does.`);
  return 1;
}
