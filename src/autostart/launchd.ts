import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build, parse } from "plist";
import { commandLine, type LoginEntry, removeEntryFile, writeEntryFile } from "./entry.js";

/** launchd reads the folder at each login. Unloading a job would end the agents, so none is. */
export function launchdEntry(name: string, home: string): LoginEntry {
  const library = join(home, "Library");
  const file = join(library, "LaunchAgents", `${name}.plist`);
  return {
    places: () => [file].filter(existsSync),

    enable(launch): void {
      const job = {
        Label: name,
        ProgramArguments: commandLine(launch, "serve"),
        RunAtLoad: true,
        // After a crash launchd kills the job's process group, which the host has left.
        KeepAlive: { SuccessfulExit: false },
        LimitLoadToSessionType: "Aqua",
        // Any other type has its CPU and disk use throttled.
        ProcessType: "Interactive",
      };
      writeEntryFile(file, `${build(job)}\n`);
    },

    disable: () => removeEntryFile(file, library),

    command(): string[] | null {
      if (!existsSync(file)) return null;
      const job = parse(readFileSync(file, "utf8")) as { ProgramArguments?: string[] } | null;
      return job?.ProgramArguments ?? null;
    },
  };
}
