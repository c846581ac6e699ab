import { spawn } from "node:child_process";
import { once } from "node:events";
import { lstatSync, watch } from "node:fs";
import type { Socket } from "node:net";
import { dirname } from "node:path";
import { markName } from "../../platform/strays.js";
import type { Launch } from "./relays.js";

const ready = "ready\n";

/** A client that was killed may have been half way through making the container, hence the second try. */
const removeAtEnd = `echo ready
read -r dismissed
exec >/dev/null 2>&1
rm -rf "$3"
"$1" rm --force --volumes "$2"
[ "$dismissed" ] || { sleep 2; "$1" rm --force --volumes "$2"; }`;

/**
 * A container is no child of its client, and would outlive it. Its keeper holds the stand-ins of its
 * guards, and removes it when this process has gone. The keeper leaves both its session and its
 * parent, so that whatever ends this family spares it.
 */
export async function startKeeper(
  { name, folder, holder }: Launch,
  engine: string,
): Promise<{ dismiss(): Promise<unknown> }> {
  const keeper = [...holder, "/bin/sh", "-c", removeAtEnd, "flickmux-keeper", engine, name, folder];
  const parent = spawn("/bin/sh", ["-c", '"$@" <&3 >&3 2>&3 &', "sh", ...keeper], {
    cwd: "/",
    env: { ...process.env, [markName]: undefined },
    detached: true,
    // Not its stdin, which Node closes as soon as the parent exits.
    stdio: ["ignore", "ignore", "ignore", "pipe"],
  });
  const lifeline = (parent.stdio[3] as Socket).setEncoding("utf8").on("error", () => {});
  const closed = new Promise((done) => lifeline.once("close", done));
  const [said] = await Promise.race([once(lifeline, "data"), closed.then(() => ["no keeper"])]);
  if (said !== ready) throw new Error(said.trim());
  return {
    dismiss(): Promise<unknown> {
      lifeline.end("dismissed\n");
      return closed;
    },
  };
}

/** The kernel drops a mount when its file is replaced from outside, as git does with its configuration. */
export function watchGuards(
  paths: string[],
  signal: AbortSignal,
  onReplaced: (path: string) => void,
): void {
  const identityOf = (path: string): bigint | undefined =>
    lstatSync(path, { bigint: true, throwIfNoEntry: false })?.ino;
  const first = new Map(paths.map((path) => [path, identityOf(path)]));
  const look = (): void => {
    const replaced = paths.find((path) => identityOf(path) !== first.get(path));
    if (replaced) onReplaced(replaced);
  };
  for (const folder of new Set(paths.map(dirname))) watch(folder, { signal }, look);
}
