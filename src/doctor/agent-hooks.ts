import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { profileOf } from "../agents/kinds/profiles.js";
import type { AgentDefinition } from "../config/agents.js";
import { configFoldersOf } from "../config/config-folders.js";
import { readText } from "../config/jsonc.js";
import { installedHookProgram } from "../platform/hook-program.js";
import { rebuildCommand } from "../platform/installation.js";
import type { Paths } from "../platform/paths.js";
import { toFailure } from "../protocol/errors.js";
import { type Finding, failure } from "./finding.js";

/** Has a finding only if neither the state folder's program nor this installation's runs. */
export function checkHookProgram({ hookProgram: copy }: Paths): Finding[] {
  const problem = existsSync(copy) && !problemOf(copy) ? null : problemOf(installedHookProgram());
  if (!problem) return [];
  const message = `The program that agents run as a hook does not start: ${problem}`;
  return [failure("hook program", message, `${rebuildCommand()}, and restart the service.`)];
}

function problemOf(program: string): string | null {
  try {
    // Without the socket's variables it calls nobody.
    execFileSync(program, { env: {}, stdio: ["ignore", "ignore", "pipe"], windowsHide: true });
    return null;
  } catch (error) {
    return toFailure(error).message.trim();
  }
}

/** Has a finding only if what `agents setup` wrote into the agent's configuration is out of date. */
export async function checkSetup(
  agent: AgentDefinition,
  env: NodeJS.ProcessEnv,
): Promise<Finding[]> {
  const profile = profileOf(agent.kind);
  if (!profile?.loadSetup) return [];
  const { setup } = await profile.loadSetup();
  const folders = configFoldersOf(profile, { env: { ...env, ...agent.env }, args: agent.args });
  const check = `hooks of ${agent.id}`;
  const fix = `flickmux agents setup ${agent.id}`;
  if (folders.problem) return [failure(check, folders.problem, `After that: ${fix}`)];
  const file = join(folders.own, setup.fileName);
  try {
    const problem = setup.check(readText(file) ?? "");
    if (!problem) return [];
    return [{ check, level: problem.level, message: `${file} ${problem.message}`, fix }];
  } catch (error) {
    return [failure(check, `${file}: ${toFailure(error).message}`, "Correct that file.")];
  }
}
