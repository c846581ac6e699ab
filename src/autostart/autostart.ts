import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import which from "which";
import { cliFile } from "../platform/installation.js";
import { FlickmuxError } from "../protocol/errors.js";
import type { Launch, LoginEntry } from "./entry.js";
import { launchdEntry } from "./launchd.js";
import { runKeyEntry } from "./run-key.js";
import { xdgEntry } from "./xdg.js";

export interface AutostartStatus {
  enabled: boolean;
  places: string[];
  command: string[] | null;
  /** Why the next login would not start this installation. Enabling again mends each. */
  problem: string | null;
}

/** Each `FLICKMUX_HOME` has an entry of its own. */
export function entryName(): string {
  const home = process.env.FLICKMUX_HOME;
  if (!home) return "flickmux";
  return `flickmux-${createHash("sha256").update(resolve(home)).digest("hex").slice(0, 8)}`;
}

export function loginEntry(): LoginEntry {
  if (process.platform === "win32") return runKeyEntry(entryName());
  if (process.platform === "darwin") return launchdEntry(entryName(), homedir());
  return xdgEntry(entryName(), resolve(process.env.XDG_CONFIG_HOME || join(homedir(), ".config")));
}

export function enableAutostart(): void {
  // A login has not read the shell profile that may have set these.
  const names = process.env.FLICKMUX_HOME
    ? ["FLICKMUX_HOME"]
    : ["XDG_CONFIG_HOME", "XDG_STATE_HOME"];
  const variables = names.flatMap((name) => {
    const folder = process.env[name];
    return folder ? [`${name}=${resolve(folder)}`] : [];
  });
  const launch: Launch = { node: lastingNode(), script: cliFile, variables };
  const unfit = [launch.node, launch.script, ...variables].find((word) => /\p{Cc}/u.test(word));
  if (unfit) {
    throw new FlickmuxError(
      "refused",
      `A login entry cannot hold the control character in ${JSON.stringify(unfit)}. Rename that folder.`,
    );
  }
  loginEntry().enable(launch);
}

export function autostartStatus(): AutostartStatus {
  const entry = loginEntry();
  const command = entry.command();
  const problem = command && problemWith(command);
  return { enabled: command !== null, places: entry.places(), command, problem };
}

function problemWith([node = "", script = ""]: string[]): string | null {
  if (!which.sync(node, { nothrow: true })) return `Its Node, ${node}, is gone.`;
  if (!existsSync(script)) return `Its flickmux, ${script}, is gone.`;
  if (realpathSync(script) === cliFile) return null;
  return `It starts another installation of flickmux, ${script}.`;
}

/**
 * This Node, by a link on the PATH if there is one: `process.execPath` has its links resolved, to a
 * folder that Homebrew or Nix removes at an upgrade. fnm's, npm's and yarn's links last less long.
 */
function lastingNode(): string {
  const links = which.sync("node", { all: true, nothrow: true }) ?? [];
  const lasting = links.find(
    (link) =>
      isAbsolute(link) &&
      !/fnm_multishells|node_modules|yarn--/.test(link) &&
      realpathSync(link) === process.execPath,
  );
  return lasting ?? process.execPath;
}
