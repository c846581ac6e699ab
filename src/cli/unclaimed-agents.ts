import { readAddress } from "../host/address.js";
import { resolvePaths } from "../platform/paths.js";
import { birthMark, isRunning } from "../platform/processes.js";
import { findService } from "../platform/service-process.js";

/** What to tell the user if a host is running with no service. */
export async function unclaimedAgents(): Promise<string | null> {
  const paths = resolvePaths();
  const host = readAddress(paths);
  if (!host || !isRunning(host.pid) || host.birthMark !== birthMark(host.pid)) return null;
  if (await findService(paths)) return null;
  return "Its agents go on for up to 10 minutes: `flickmux start` takes them over, and `flickmux stop` ends them.";
}
