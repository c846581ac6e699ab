// The stage in the guest. It has no rights but those that the udev rule grants.
import { accessSync, constants, readFileSync } from "node:fs";
import { serve } from "../stage.mjs";

process.setgroups([]);
process.setgid("nogroup");
process.setuid("nobody");
process.chdir("/");

await serve(process.stdin, process.stdout, () => ({
  mayRead: (path) => accessSync(path, constants.R_OK),
  // Blocks JavaScript until something is written there.
  stall: (fifo) => void readFileSync(fifo),
  pid: () => process.pid,
}));
