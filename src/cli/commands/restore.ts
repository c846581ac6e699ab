import type { Command } from "commander";
import { resolvePaths } from "../../platform/paths.js";
import { restore } from "../../store/backup.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

export function define(command: Command): void {
  command
    .argument("<file>", "written by `flickmux backup`")
    .option(...jsonFlag)
    .action((file: string, options: JsonOption) => {
      const kept = restore(resolvePaths(), file);
      report(options, { kept }, `Restored.${kept ? ` What was here before is in ${kept}.` : ""}`);
    });
}
