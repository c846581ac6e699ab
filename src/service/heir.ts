import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import type { Socket } from "node:net";
import { withNode } from "../platform/node.js";
import type { Paths } from "../platform/paths.js";

/** A `flickmux` command. */
export interface Installation {
  node: string;
  script: string;
}

/** A shell, because it waits in a fiftieth of Node's memory. */
const shellHeir = 'read -r dismissed || exec "$@" </dev/null';
/** Windows has no shell that can wait for a pipe to close. */
const nodeHeir = `const [, node, ...args] = process.argv;
process.stdin.on("data", () => process.exit()).on("end", () => require("child_process")
  .spawn(node, args, { detached: true, windowsHide: true, stdio: ["ignore", 1, 2] }).unref());`;

/** A process that becomes the next background service once this one has ended, however it does. */
export class Heir {
  readonly #child: ChildProcess;

  /** `starts` say when this service and the last few got ready. At a restart there are none. */
  constructor(paths: Paths, { node, script }: Installation, starts: number[]) {
    const serve = ["serve", "--background", `--after=${starts.join(",")}`];
    const [program, ...args] =
      process.platform === "win32"
        ? [node, "-e", nodeHeir, "--", node, script, ...serve]
        : ["/bin/sh", "-c", shellHeir, "flickmux-heir", ...withNode(script, node), ...serve];
    const log = openSync(paths.logFile, "a", 0o600);
    this.#child = spawn(program, args, {
      env: { ...process.env, FLICKMUX_NODE: paths.nodeLink },
      detached: true,
      windowsHide: true,
      stdio: ["pipe", log, log],
    });
    closeSync(log);
    this.#child.on("error", (error) => console.error(error)).unref();
    (this.#child.stdin as Socket).on("error", () => {}).unref();
  }

  get pid(): number | null {
    return this.#child.pid ?? null;
  }

  dismiss(): void {
    this.#child.stdin?.end("\n");
  }
}
