import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { loadProjectFile, projectFileName } from "../../config/project.js";
import { rootOf } from "../../config/project-root.js";
import { unknownAgentsInBindings, unknownNamesInAgents } from "../../config/references.js";
import { resolvePaths } from "../../platform/paths.js";
import { toFailure } from "../../protocol/errors.js";
import { readManifests } from "../../tools/manifests.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

export function define(command: Command): void {
  command
    .command("check")
    .description("validate gestures.json, agents.json, tools and this project's .flickmux.json")
    .option(...jsonFlag)
    .action(async (options: JsonOption) => {
      const { gesturesFile, agentsFile, toolsDir } = resolvePaths();
      const root = rootOf(process.cwd());
      const projectFile = join(root, projectFileName);
      const manifests = await readManifests(toolsDir, root);
      const files = [
        check(gesturesFile, (file) => unknownAgentsInBindings(file, agentsFile)),
        check(agentsFile, unknownNamesInAgents),
        ...(existsSync(projectFile) ? [check(projectFile, checkProjectFile)] : []),
        ...manifests.map(({ file, problem }) => ({ file, exists: true, problem })),
      ];
      const valid = files.every(({ problem }) => problem === null);
      const lines = files.map(
        ({ file, exists, problem }) =>
          problem ?? `${file}: ${exists ? "valid" : "absent, so the defaults apply"}`,
      );
      report(options, { valid, files }, lines.join("\n"));
      if (!valid) process.exitCode = 1;
    });
}

function checkProjectFile(file: string): string[] {
  loadProjectFile(dirname(file));
  return [];
}

function check(
  file: string,
  problemsIn: (file: string) => string[],
): { file: string; exists: boolean; problem: string | null } {
  try {
    return { file, exists: existsSync(file), problem: problemsIn(file).join("\n") || null };
  } catch (error) {
    return { file, exists: true, problem: toFailure(error).message };
  }
}
