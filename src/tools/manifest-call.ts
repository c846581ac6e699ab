import type { Sandbox } from "../config/sandbox.js";
import { mcpOffer } from "../platform/mcp-offer.js";
import { passedVariables } from "../platform/passed-variables.js";
import { commandLine } from "../platform/programs.js";
import { whyFailed } from "../platform/run-failure.js";
import { refuse, toFailure } from "../protocol/errors.js";
import type { ReadyTool, ToolResult } from "../protocol/tools.js";
import type { Program } from "../sandbox/confinement.js";
import { checkArguments } from "./arguments.js";
import { fillCommand, requireBatchSafe } from "./placeholders.js";
import { runProcess } from "./process.js";
import { structureIn } from "./structure.js";

/** It rejects if the tool could not be started, and after an abort. */
export type Call = (signal: AbortSignal) => Promise<ToolResult>;

/** Throws if the arguments are refused. The call runs in this process, with some of `callerEnv`. */
export function manifestCall(tool: ReadyTool, given: unknown, callerEnv: NodeJS.ProcessEnv): Call {
  const { name, command, manifestDir, cwd, timeoutSeconds, maxOutputChars } = tool;
  const args = checkArguments(name, tool.inputSchema, given);
  const [program = "", ...words] = fillCommand(command, manifestDir, args);
  // With an agent's variables, a `flickmux` that the tool runs counts as that agent.
  const env = passedVariables(callerEnv, [...mcpOffer.variables, ...tool.env]);
  if (commandLine(program, words, { cwd, env }).options.windowsVerbatimArguments)
    requireBatchSafe(command, args);

  return async (signal) => {
    const confined = await inItsSandbox(tool, { argv: [program, ...words], cwd, env });
    const { signal: endedBy, ...result } = await runProcess({
      ...confined,
      stdin: `${JSON.stringify(args)}\n`,
      timeoutMs: timeoutSeconds * 1000,
      maxOutputChars,
      signal,
    });
    const failure = result.timedOut
      ? `${name} timed out after ${timeoutSeconds} s`
      : whyFailed(name, { code: result.exitCode, signal: endedBy });
    return { failure, ...result, ...structureIn(result.stdout) };
  };
}

async function inItsSandbox(
  { name, sandbox, manifestDir }: ReadyTool,
  program: Program,
): Promise<Program> {
  if (!sandbox) return program;
  const { confine } = await import("../sandbox/confine.js");
  return confine(program, sandbox as Sandbox, [manifestDir]).catch((error: unknown) =>
    refuse(`${name} was not run, as ${toFailure(error).message}`),
  );
}
