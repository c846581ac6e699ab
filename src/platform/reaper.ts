import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { fileURLToPath } from "node:url";
import { withNode } from "./node.js";
import { resolvePaths } from "./paths.js";

/** A shell, because it waits in a fiftieth of Node's memory. It acts on the last line that it read. */
const waitForEnd = 'while read -r now; do last=$now; done; [ -z "$last" ] || exec "$@" $last';

const leaders = new Set<number>();
let pipe: Socket | undefined;

/**
 * Has the session that `leader` heads ended if this process dies first, even by `kill -9`. A closed
 * PTY only asks its programs to go, and some do not. Returns a function that withdraws the order.
 */
export function endWithThisProcess(leader: number): () => void {
  leaders.add(leader);
  tellReaper();
  return () => {
    leaders.delete(leader);
    tellReaper();
  };
}

function tellReaper(): void {
  if (process.platform === "win32") return;
  pipe ??= startReaper();
  pipe.write(`${[...leaders].join(" ")}\n`);
}

function startReaper(): Socket {
  const reap = withNode(fileURLToPath(new URL("./reap.js", import.meta.url)));
  const shell = spawn("/bin/sh", ["-c", waitForEnd, "flickmux-reaper", ...reap], {
    cwd: "/",
    env: { ...process.env, FLICKMUX_NODE: resolvePaths().nodeLink },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const forget = (): void => {
    pipe = undefined;
  };
  shell.on("error", forget).on("exit", forget).unref();
  return (shell.stdin as Socket).on("error", () => {}).unref();
}
