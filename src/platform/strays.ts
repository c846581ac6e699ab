import { readFile, readlink } from "node:fs/promises";
import type { ProcessRow } from "./process-table.js";

/** The variable that holds a run's mark. All that the run starts inherits it. */
export const markName = "FLICKMUX_RUN_MARK";

/** The time since a run's last census, and what its processes from that time can be told by. */
export interface Gap {
  /** What started before this, and is no member, has been let go of. */
  since: number;
  /** When the run began. Nothing older has its mark. */
  runSince: number;
  mark: string;
  /** The path of its terminal. */
  terminal: string;
}

/**
 * The children in sessions of their own that a run started after its last census. The kernel keeps no
 * record of when an orphan lost its parent, so they are told from daemons by their output: a child's
 * still goes to the run. In doubt a process is spared.
 */
export async function straysIn(
  rows: ProcessRow[],
  family: ProcessRow[],
  gap: Gap,
): Promise<ProcessRow[]> {
  const adopters = adoptersIn(rows);
  const members = new Set(family);
  const strays: ProcessRow[] = [];
  const piped: ProcessRow[] = [];
  let hasDaemon = false;
  for (const row of rows) {
    const isOrphan = adopters.has(row.parent) && !members.has(row);
    if (!isOrphan || row.startedAt < gap.runSince || !(await hasMark(row, gap))) continue;
    const outputs =
      row.startedAt >= gap.since && row.session === row.pid ? await outputsOf(row) : [];
    if (outputs.includes(gap.terminal)) strays.push(row);
    else if (outputs.some((output) => /^(pipe|socket):/.test(output))) piped.push(row);
    else hasDaemon = true;
  }
  // A daemon hands the mark on, and a pipe does not say whose it was.
  return hasDaemon ? strays : [...strays, ...piped];
}

/** An orphan goes to init, or to an ancestor that has asked for orphans. */
function adoptersIn(rows: ProcessRow[]): Set<number> {
  const adopters = new Set([1, process.ppid]);
  for (const adopter of adopters)
    adopters.add(rows.find(({ pid }) => pid === adopter)?.parent ?? 1);
  return adopters;
}

async function hasMark({ pid }: ProcessRow, { mark }: Gap): Promise<boolean> {
  const environment = await readFile(`/proc/${pid}/environ`, "latin1").catch(() => "");
  return environment.split("\0").includes(`${markName}=${mark}`);
}

async function outputsOf({ pid }: ProcessRow): Promise<string[]> {
  const links = [1, 2].map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => ""));
  return (await Promise.all(links)).map((link) => link.replace(/ \(deleted\)$/, ""));
}
