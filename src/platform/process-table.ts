import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { uptime } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import { promisify } from "node:util";
import { statFields } from "./processes.js";

export interface ProcessRow {
  pid: number;
  parent: number;
  /** macOS does not tell, so there it is the process group. */
  session: number;
  /** Tells it from a later process with the same id. On Linux it is on the clock of `ticksNow`. */
  startedAt: number;
  /** It has ended, or is about to have. */
  exiting: boolean;
}

/** The longest that the event loop is held. */
const sliceMs = 0.5;
/** The kernel's PF_EXITING. */
const exitingFlag = 4;

let listing: Promise<unknown> = Promise.resolve();
let nextListing: Promise<ProcessRow[]> | null = null;

/** All processes, as read after this call. Callers share a reading. Windows does not tell. */
export function listProcesses(): Promise<ProcessRow[]> {
  nextListing ??= listing.then(() => {
    nextListing = null;
    return (process.platform === "linux" ? readProc() : askPs()).catch(() => []);
  });
  listing = nextListing;
  return nextListing;
}

/** At least `root` and its descendants. Its cost goes by their number, where the kernel allows. */
export async function listBelow(root: number): Promise<ProcessRow[]> {
  if (!existsSync("/proc/thread-self/children")) return listProcesses();
  const pids = new Set([root]);
  return readRows(pids, (pid) => {
    for (const child of childrenOf(pid)) pids.add(child);
  });
}

/** Null if there is no such process. Only Linux can tell. */
export function rowOf(pid: number): ProcessRow | null {
  try {
    const fields = statFields(pid);
    return {
      pid,
      parent: Number(fields[1]),
      session: Number(fields[3]),
      startedAt: Number(fields[19]),
      exiting: (Number(fields[6]) & exitingFlag) !== 0,
    };
  } catch {
    return null;
  }
}

/** Hundredths of a second since boot, on Linux. */
export function ticksNow(): number {
  return Math.round(100 * uptime());
}

async function readProc(): Promise<ProcessRow[]> {
  return readRows((await readdir("/proc")).map(Number).filter(Number.isInteger));
}

/** Goes through `items`, which may grow meanwhile, and lets the event loop turn in between. */
export async function inSlices<T>(items: Iterable<T>, each: (item: T) => void): Promise<void> {
  let pauseAt = performance.now() + sliceMs;
  for (const item of items) {
    if (performance.now() > pauseAt) {
      await nextTurn();
      pauseAt = performance.now() + sliceMs;
    }
    each(item);
  }
}

async function readRows(
  pids: Iterable<number>,
  onRead?: (pid: number) => void,
): Promise<ProcessRow[]> {
  const rows: ProcessRow[] = [];
  await inSlices(pids, (pid) => {
    const row = rowOf(pid);
    if (!row) return;
    rows.push(row);
    onRead?.(pid);
  });
  return rows;
}

/** Each thread has its own. */
function childrenOf(pid: number): number[] {
  const orNone = <T>(read: () => T[]): T[] => {
    try {
      return read();
    } catch {
      return []; // It ended meanwhile.
    }
  };
  return orNone(() => readdirSync(`/proc/${pid}/task`))
    .flatMap((id) =>
      orNone(() => readFileSync(`/proc/${pid}/task/${id}/children`, "utf8").split(" ")),
    )
    .filter(Boolean)
    .map(Number);
}

async function askPs(): Promise<ProcessRow[]> {
  if (process.platform === "win32") return [];
  const columns = ["pid", "ppid", "pgid", "state", "lstart"].flatMap((name) => ["-o", `${name}=`]);
  const { stdout } = await promisify(execFile)("/bin/ps", ["-A", ...columns], {
    env: { LC_ALL: "C", TZ: "UTC" },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  return Array.from(
    stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(.+)$/gm),
    ([, pid, parent, group, state, start]) => ({
      pid: Number(pid),
      parent: Number(parent),
      session: Number(group),
      startedAt: Date.parse(`${start} UTC`),
      exiting: Boolean(state?.startsWith("Z")),
    }),
  );
}
