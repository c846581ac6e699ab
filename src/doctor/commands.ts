import { isAbsolute } from "node:path";
import type { GesturesConfig } from "../config/gestures.js";
import { expandHome } from "../config/home.js";
import { findProgram, looksLikeShell, whyNotFound } from "../platform/find-program.js";
import { type Finding, warning } from "./finding.js";

/** A finding for each bound command that would not start. The file still loads with them. */
export async function* checkCommands(
  config: GesturesConfig,
  env: NodeJS.ProcessEnv,
): AsyncGenerator<Finding> {
  for (const [gesture, bindings] of config.bindings) {
    for (const binding of bindings) {
      if (!("command" in binding) || binding.enabled === false) continue;
      const program = expandHome(binding.command[0] ?? "");
      // Each workspace has its own.
      const isRelative = /^\S*[/\\]/.test(program) && !isAbsolute(program);
      if (isRelative && !looksLikeShell(program)) continue;
      if (await findProgram(program, { cwd: process.cwd(), env })) continue;
      const message = `Cannot run ${program}. ${whyNotFound(binding.command)}`;
      const fix = "Correct its binding in gestures.json, or install the program.";
      yield warning(`command of ${gesture}`, message, fix);
    }
  }
}
