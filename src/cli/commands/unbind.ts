import type { Command } from "commander";
import { editGestures } from "../edit.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

export function define(command: Command): void {
  command
    .argument("<gesture>")
    .option(...jsonFlag)
    .action(async (gesture: string, options: JsonOption) => {
      await editGestures((library) => library.unbind(gesture));
      report(options, { gesture, binding: null }, `${gesture} is no longer bound.`);
    });
}
