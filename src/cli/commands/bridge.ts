import { existsSync, statSync } from "node:fs";
import { homedir, uptime } from "node:os";
import { isatty } from "node:tty";
import type { Command } from "commander";
import { type Client, reconnect } from "../../client/index.js";
import { resolvePaths } from "../../platform/paths.js";
import { desktopVariables } from "../../protocol/display-variables.js";
import { refuse } from "../../protocol/errors.js";
import { Bridge } from "../../remotes/link/bridge.js";
import { findClient, reachOrStart } from "../connection.js";

export function define(command: Command): void {
  command.action(async () => {
    if (isatty(0))
      refuse("Another machine's flickmux runs this over ssh. To join one: flickmux remote add");
    // It speaks for the other machine's user, and a service that it starts is on no desktop.
    for (const name of ["FLICKMUX_CALLER", ...desktopVariables]) delete process.env[name];
    process.chdir(homedir());
    await new Bridge(reach).ended;
    process.exit();
  });
}

async function reach(start: boolean): Promise<Client | null> {
  const running = (await findClient()) ?? (await reconnect());
  const client = running ?? (start || !wasStopped() ? await reachOrStart() : null);
  // A request that named the home folder would open it.
  if (client) client.options.workspace = undefined;
  return client;
}

/** A crash leaves the connection file. A shutdown takes it away as `stop` does, so a stop holds until the next boot. */
function wasStopped(): boolean {
  const { connectionFile, logFile } = resolvePaths();
  const ranAt = statSync(logFile, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return !existsSync(connectionFile) && ranAt > Date.now() - uptime() * 1000;
}
