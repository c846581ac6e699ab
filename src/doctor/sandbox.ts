import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import type { AgentDefinition } from "../config/agents.js";
import type { Sandbox } from "../config/sandbox.js";
import { installedHookProgram } from "../platform/hook-program.js";
import { toFailure } from "../protocol/errors.js";
import { isChatKind, isCodingKind } from "../protocol/kinds.js";
import { modelsOf } from "../sandbox/agent.js";
import { confineWith } from "../sandbox/confine.js";
import type { Program } from "../sandbox/confinement.js";
import { type Finding, failure, ok } from "./finding.js";

const answerMs = 60_000;

/** Starts the agent's sandbox around an empty folder. The agent itself is not started. */
export async function checkSandbox(
  agent: AgentDefinition,
  sandbox: Sandbox,
  env: NodeJS.ProcessEnv,
): Promise<Finding> {
  const check = `sandbox ${agent.id}`;
  const cwd = await mkdtemp(join(tmpdir(), "flickmux-doctor-"));
  try {
    // The proxy has no port yet, so this only finds an agent that would have no model.
    modelsOf(agent, { proxyPort: () => 0 });
    for (const argv of trialsFor(agent, sandbox))
      await tryOut({ argv, cwd, env: { ...env, ...agent.env } }, agent, sandbox);
    return ok(check, `It starts, ${describe(sandbox)}.`);
  } catch (error) {
    const { stderr, killed } = error as { stderr?: string; killed?: boolean };
    const cause = killed ? "It does not answer." : stderr?.trim() || toFailure(error).message;
    const fix = `Put that right, or take "sandbox" off ${agent.id} in agents.json.`;
    return failure(check, `${agent.id} would not start: ${cause.replace(/^flickmux: /, "")}`, fix);
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

function trialsFor({ kind, command }: AgentDefinition, { image }: Sandbox): Program["argv"][] {
  if (!image) return [["/bin/sh", "-c", ":"]];
  const lookUp = 'command -v -- "$1" || { echo "command not found in $2: $1" >&2; exit 1; }';
  const trials: Program["argv"][] = [];
  if (isChatKind(kind)) trials.push([process.execPath, "--version"]);
  // A relative path is from a workspace, and there is none here.
  const program = /^[^/]+\//.test(command) ? "/bin/sh" : command;
  if (kind !== "model") trials.push(["/bin/sh", "-c", lookUp, "sh", program, image]);
  return trials;
}

async function tryOut(program: Program, agent: AgentDefinition, sandbox: Sandbox): Promise<void> {
  const hookProgram = isCodingKind(agent.kind) ? installedHookProgram() : null;
  const { argv, cwd, env } = await confineWith(program, sandbox, async () => ({
    ...{ lateVariables: [], reachable: [], hasTerminal: false, programs: [] },
    variables: hookProgram
      ? { FLICKMUX_HOOK_PROGRAM: hookProgram }
      : ({} as Record<string, string>),
    statedVariables: Object.keys(agent.env),
    needsHookProgram: hookProgram !== null,
    addTo: (layout) => void (hookProgram && layout.reveal(hookProgram)),
  }));
  const [command, ...args] = argv;
  const options = { cwd, env, timeout: answerMs, killSignal: "SIGKILL" } as const;
  const running = promisify(execFile)(command, args, options);
  running.child.stdin?.end();
  await running;
}

function describe({ image, memory, cpus, network }: Sandbox): string {
  return [
    image ? `in a container of ${image}` : "in bubblewrap",
    network ? "with the network" : "with no network",
    ...(memory ? [`within ${memory} of memory`] : []),
    ...(cpus ? [`on ${cpus} of the CPUs`] : []),
  ].join(", ");
}
