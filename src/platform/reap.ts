// Run by the reaper after its process has died. Its arguments are the leaders of the sessions to end.
import { setTimeout as delay } from "node:timers/promises";
import { familyOf, hangUpGraceMs, signalFamily, signalGroup } from "./processes.js";

async function end(leader: number): Promise<void> {
  const family = familyOf(leader);
  signalFamily(family, "SIGHUP");
  signalGroup(leader, "SIGCONT");
  await delay(hangUpGraceMs);
  signalFamily(familyOf(leader, family), "SIGKILL");
  signalGroup(leader, "SIGKILL");
}

await Promise.all(process.argv.slice(2).map(Number).map(end));
