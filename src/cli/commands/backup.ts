import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { resolvePaths } from "../../platform/paths.js";
import { backUp } from "../../store/backup.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

export function define(command: Command): void {
  command
    .argument("<file>")
    .option(...jsonFlag)
    .action((file: string, options: JsonOption) => {
      const paths = resolvePaths();
      const leftOut = backUp(paths, resolve(file));
      const tools = existsSync(paths.toolsDir)
        ? `\nYour tools are not: copy ${paths.toolsDir}.`
        : "";
      const note =
        leftOut.length > 0 ? `\nLeft out, as they look like logins: ${leftOut.join(", ")}.` : "";
      report(
        options,
        { file, leftOut },
        `Configuration and history are in ${file}.${tools}${note}`,
      );
    });
}
