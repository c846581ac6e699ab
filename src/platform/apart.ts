import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Place } from "./programs.js";

const probeMs = 2000;

/**
 * The words to put before a command so that it does not end with this process: systemd ends all
 * that is in a unit's cgroup with the unit. They run the command in their own place.
 */
export async function wordsToSetApart(place: Place): Promise<string[]> {
  if (process.platform !== "linux" || !process.env.INVOCATION_ID) return [];
  const scope = ["--user", "--scope", "--quiet", "--collect"];
  // Later versions expand `$` in arguments unless told not to, and those before 254 cannot be told.
  for (const flags of [[...scope, "--expand-environment=no"], scope]) {
    const works = await promisify(execFile)("systemd-run", [...flags, "--", "true"], {
      ...place,
      timeout: probeMs,
    }).catch(() => false);
    if (works) return ["systemd-run", ...flags, "--"];
  }
  return [];
}
