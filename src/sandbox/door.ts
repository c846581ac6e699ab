import {
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { readText } from "../config/jsonc.js";
import { resolvePaths } from "../platform/paths.js";

const dayMs = 24 * 60 * 60 * 1000;

export interface DoorParts {
  /** The folder that sandboxes get. */
  door: string;
  /** The private folder, which it is in. */
  folder: string;
  delegation: { control: string; key?: string };
}

/**
 * Fills the door with the two sockets that agents may use, and returns the variables that lead
 * there. They are second names of the real ones, and are renewed when those are made anew: a
 * socket that was mounted by itself would go stale.
 */
export function renewDoor({ door, folder, delegation }: DoorParts): Record<string, string> {
  mkdirSync(door, { recursive: true, mode: 0o700 });
  // A host that was killed has left its own behind.
  const [hooks] = readdirSync(folder)
    .filter((name) => name.startsWith("hooks-"))
    .map((name) => join(folder, name))
    .sort((one, other) => madeAt(other) - madeAt(one));
  if (hooks) relink(hooks, join(door, "hooks"));

  const socket = /^ipc:\/\/(.*)/.exec(delegation.control)?.[1];
  if (socket) relink(socket, join(door, "delegation"));
  const { connectionFile, delegationFile } = resolvePaths(door);
  const control = socket ? `ipc://${door}/delegation` : delegation.control;
  rewrite(delegationFile, { protocol: 1, control, key: delegation.key });
  // While this is there, a client waits for the next service.
  rewrite(connectionFile, null);
  // A cleaner of /tmp would take what is old, and no folder can take the place of a mounted one.
  const now = new Date();
  for (const file of readdirSync(door).map((name) => join(door, name)))
    if (now.getTime() - madeAt(file) > dayMs) utimesSync(file, now, now);
  return { FLICKMUX_HOOK_SOCKET: join(door, "hooks"), FLICKMUX_CONNECTION: connectionFile };
}

function madeAt(file: string): number {
  return lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function relink(socket: string, name: string): void {
  const [real, linked] = [socket, name].map((one) => lstatSync(one, { throwIfNoEntry: false }));
  if (!real || real.ino === linked?.ino) return;
  rmSync(`${name}.new`, { force: true });
  linkSync(socket, `${name}.new`);
  renameSync(`${name}.new`, name);
}

function rewrite(file: string, content: object | null): void {
  const text = JSON.stringify(content);
  if (readText(file) === text) return;
  writeFileSync(`${file}.new`, text, { mode: 0o600 });
  renameSync(`${file}.new`, file);
}
