import { lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { writeFileSync } from "atomically";

/** How a login entry runs flickmux. `variables` are NAME=VALUE words that select the instance. */
export interface Launch {
  node: string;
  script: string;
  variables: string[];
}

/** One instance's place in one system's list of things to start at login. */
export interface LoginEntry {
  /** The files or registry values that it consists of now. */
  places(): string[];
  enable(launch: Launch): void;
  disable(): void;
  /** The command line that a login would run, or null if it would run none. */
  command(): string[] | null;
}

/** `serve` is the service itself. `run` sees that one is running, and gives it the display. */
export function commandLine({ node, script, variables }: Launch, verb: "serve" | "run"): string[] {
  return [node, script, "autostart", verb, ...variables];
}

export function writeEntryFile(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  // launchd refuses a file that its group can write.
  writeFileSync(file, text, { mode: 0o644 });
}

/** Also removes the folders below `root` that this leaves empty. */
export function removeEntryFile(file: string, root: string): void {
  rmSync(file, { force: true });
  for (let folder = dirname(file); folder.length > root.length; folder = dirname(folder)) {
    const isPlain = lstatSync(folder, { throwIfNoEntry: false })?.isDirectory();
    if (isPlain && readdirSync(folder).length === 0) rmdirSync(folder);
  }
}
