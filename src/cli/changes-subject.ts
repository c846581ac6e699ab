import { relative, resolve, sep } from "node:path";
import type { Command } from "commander";
import { Option } from "commander";

export interface SubjectOptions {
  turn?: string;
  task?: string;
}

/** Gives a command the ways to name a turn or a task. */
export function withSubject(command: Command): Command {
  return command
    .argument("[agent]", "whose last turn (default: the active agent's)")
    .addOption(new Option("--turn <id>", "this turn, as `flickmux changes --list` lists it"))
    .addOption(new Option("--task <id>", "all the turns of this task").conflicts("turn"));
}

/** A file as the user typed it in the folder `from`, by its path from the agent's folder. */
export function pathIn(folder: string, typed: string, known: string[], from = "."): string {
  const fromHere = relative(folder, resolve(from, typed)).split(sep).join("/");
  return known.includes(fromHere) ? fromHere : typed;
}
