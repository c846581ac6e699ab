import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { hasCode } from "../protocol/errors.js";

export interface Endpoints {
  gestures: string;
  events: string;
  control: string;
}

export interface Connection extends Endpoints {
  protocol: 1;
  /** Of the flickmux package. */
  version?: string;
  pid: number;
}

/**
 * Makes the private folder for an instance's sockets. It is under /tmp because a socket path has
 * room for only about 100 bytes and XDG_RUNTIME_DIR vanishes at logout. Its name is the same at
 * every start, so plain subscribers reconnect by themselves.
 */
export function createEndpoints(stateDir: string): Endpoints {
  const uid = process.getuid?.();
  const instance = createHash("sha256").update(realpathSync(stateDir)).digest("hex").slice(0, 12);
  const folder = `/tmp/flickmux-${uid}-${instance}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });

  // Whoever can reach the sockets has a shell as this user.
  const stat = lstatSync(folder);
  if (!stat.isDirectory() || stat.uid !== uid || (stat.mode & 0o077) !== 0) {
    throw new Error(`${folder} is not a private folder of this user. Remove it and start again.`);
  }
  return {
    gestures: `ipc://${folder}/gestures`,
    events: `ipc://${folder}/events`,
    control: `ipc://${folder}/control`,
  };
}

/** A place for one more socket in the same private folder. */
export function socketPath(endpoints: Endpoints, name: string): string {
  return join(dirname(endpoints.control.slice("ipc://".length)), name);
}

export function removeEndpoints(endpoints: Endpoints): void {
  rmSync(socketPath(endpoints, "."), { recursive: true, force: true });
}

/** Null when no service has announced itself. A killed service leaves its file behind. */
export function readConnection(file: string): Connection | null {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch (error) {
    if (hasCode(error, "ENOENT")) return null;
    throw error;
  }
}
