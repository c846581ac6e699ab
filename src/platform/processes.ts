import { hasCode } from "../protocol/errors.js";

/** Signals the process group that `leader` heads. It is no error if the group has ended. */
export function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  if (!leader) return;
  try {
    process.kill(-leader, signal);
  } catch (error) {
    if (!hasCode(error, "ESRCH") && !hasCode(error, "EPERM")) throw error;
  }
}
