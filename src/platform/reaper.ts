import { type StdioOptions, spawn } from "node:child_process";
import { closeSync, openSync, readdirSync, readlinkSync } from "node:fs";
import type { Socket } from "node:net";
import { fileURLToPath } from "node:url";
import type { Lineage } from "./family.js";
import { withNode } from "./node.js";
import { resolvePaths } from "./paths.js";

export interface ReaperOrder {
  update(lineage: Lineage): void;
  withdraw(): void;
}

const prefix = "FLICKMUX_REAP_";
/** A shell, because it waits in a fiftieth of Node's memory. It keeps each order in a variable. */
const waitForEnd = `left=0
while read -r count id order; do
  left=$count
  if [ "$order" ]; then export "${prefix}$id=$order"; else unset "${prefix}$id"; fi
done
[ "$left" = 0 ] || exec "$@"`;
/** A variable that is too long would keep the shell from starting anything. */
const mostKnown = 1000;

const orders = new Map<number, string>();
let lastId = 0;
let pipe: Socket | undefined;

/**
 * Has a family ended if this process dies first, even by `kill -9`. A closed PTY only asks its
 * programs to go, and some do not.
 */
export function endWithThisProcess(first: Lineage): ReaperOrder {
  const id = ++lastId;
  const update = (lineage: Lineage): void => {
    const known = Object.fromEntries(Object.entries(lineage.known ?? {}).slice(0, mostKnown));
    orders.set(id, JSON.stringify({ ...lineage, known }));
    tellReaper(id);
  };
  update(first);
  return { update, withdraw: () => orders.delete(id) && tellReaper(id) };
}

/** What the reaper passes to the program that it becomes. */
export function ordersIn(env: NodeJS.ProcessEnv): Lineage[] {
  return Object.entries(env).flatMap(([name, order]) =>
    name.startsWith(prefix) && order ? [JSON.parse(order)] : [],
  );
}

function tellReaper(changed: number): void {
  if (process.platform === "win32") return;
  const ids = pipe ? [changed] : [...orders.keys()];
  pipe ??= startReaper();
  pipe.write(ids.map((id) => `${orders.size} ${id} ${orders.get(id) ?? ""}\n`).join(""));
}

function startReaper(): Socket {
  const reap = withNode(fileURLToPath(new URL("./reap.js", import.meta.url)));
  const nothing = openSync("/dev/null", "r");
  const stdio: StdioOptions = ["pipe", "ignore", "ignore"];
  // node-pty leaves its terminals open across an exec, and Node can only put another file over them.
  for (const fd of terminalsHeld()) stdio[fd] = nothing;
  const shell = spawn("/bin/sh", ["-c", waitForEnd, "flickmux-reaper", ...reap], {
    cwd: "/",
    env: { ...process.env, FLICKMUX_NODE: resolvePaths().nodeLink },
    detached: true,
    stdio: Array.from(stdio, (given) => given ?? "ignore"),
  });
  closeSync(nothing);
  const forget = (): void => {
    pipe = undefined;
  };
  shell.on("error", forget).on("exit", forget).unref();
  return (shell.stdin as Socket).on("error", () => {}).unref();
}

/** This process's descriptors of PTY masters. On macOS, no child inherits them. */
function terminalsHeld(): number[] {
  if (process.platform !== "linux") return [];
  return readdirSync("/proc/self/fd")
    .map(Number)
    .filter((fd) => {
      try {
        return fd > 2 && readlinkSync(`/proc/self/fd/${fd}`).endsWith("/ptmx");
      } catch {
        return false; // It was the listing's own.
      }
    });
}
