import { inSlices, listProcesses, type ProcessRow, rowOf, ticksNow } from "./process-table.js";
import { killTree, signal, signalGroup } from "./processes.js";
import { type Gap, straysIn } from "./strays.js";

/** How to find what a session's leader has started, also once it has gone. It is plain data. */
export interface Lineage {
  leader: number;
  /** Only Linux tells it. */
  startedAt?: number;
  /** Start times by process id, of members that nothing would trace to a leader that has gone. */
  known?: Record<number, number>;
  gap?: Gap;
}

/** Bounds the chase of something that forks as fast as it is killed. */
const mostRounds = 10;

export function lineageOf(leader: number): Lineage {
  const row = rowOf(leader);
  return row ? { leader, startedAt: row.startedAt } : { leader };
}

/** Whether the leader still has its children. False where the system does not tell. */
export function leaderLives({ leader, startedAt }: Lineage): boolean {
  const row = rowOf(leader);
  return row !== null && row.startedAt === startedAt && !row.exiting;
}

export function startTimesOf(rows: ProcessRow[]): Record<number, number> {
  return Object.fromEntries(rows.map(({ pid, startedAt }) => [pid, startedAt]));
}

/**
 * The leader's session, the known members, and all that is a child of a member or in a session that
 * one heads. A daemon that has left both its session and its parent is none of these.
 */
export function familyIn(rows: ProcessRow[], lineage: Lineage): ProcessRow[] {
  const { leader, known = {} } = lineage;
  const isOwnId = !isReused(
    lineage,
    rows.find(({ pid }) => pid === leader),
  );
  const family = new Map<number, ProcessRow>();
  const follows = (row: ProcessRow, elder: number): boolean =>
    row.startedAt >= (family.get(elder)?.startedAt ?? Number.POSITIVE_INFINITY);
  const belongs = (row: ProcessRow): boolean =>
    (isOwnId && (row.pid === leader || row.session === leader)) ||
    known[row.pid] === row.startedAt ||
    follows(row, row.parent) ||
    follows(row, row.session);
  for (let size = -1; size !== family.size; ) {
    size = family.size;
    for (const row of rows) if (belongs(row)) family.set(row.pid, row);
  }
  return [...family.values()];
}

export async function familyOf(lineage: Lineage): Promise<ProcessRow[]> {
  const rows = await listProcesses();
  const family = familyIn(rows, lineage);
  if (!lineage.gap || leaderLives(lineage)) return family;
  const strays = await straysIn(rows, family, lineage.gap);
  return familyIn(rows, { ...lineage, known: startTimesOf([...family, ...strays]) });
}

/** Asks the family to end, also if it is suspended. Returns the lineage to kill it by. */
export async function hangUp(lineage: Lineage): Promise<Lineage> {
  const gap = lineage.gap && { ...lineage.gap, since: ticksNow() };
  // A living leader tells more than a census, since which it may have let go of something.
  const traced = await familyOf({ ...lineage, known: {}, gap: undefined });
  const family = leaderLives(lineage) ? traced : await familyOf(lineage);
  const isListed = family.some(({ pid }) => pid === lineage.leader);
  for (const name of ["SIGHUP", "SIGCONT"] as const) {
    await signalAll(family, name);
    if (!isListed) signalOwnGroup(lineage, name);
  }
  return { ...lineage, known: startTimesOf(family), gap };
}

export async function killFamily(lineage: Lineage): Promise<void> {
  let killed: Record<number, number> = {};
  for (let round = 0; round < mostRounds; round++) {
    const family = await familyOf({ ...lineage, known: { ...lineage.known, ...killed } });
    const fresh = family.filter(({ pid, startedAt }) => killed[pid] !== startedAt);
    if (fresh.length === 0) break;
    await signalAll(fresh, "SIGKILL");
    killed = { ...killed, ...startTimesOf(fresh) };
  }
  signalOwnGroup(lineage, "SIGKILL");
}

/** For what no listing shows: `hidepid` hides even the user's own processes, if they ask for it. */
function signalOwnGroup(lineage: Lineage, name: NodeJS.Signals): void {
  if (!isReused(lineage, rowOf(lineage.leader))) signalGroup(lineage.leader, name);
}

/** An id is given out again only once its session and its group are empty. */
function isReused({ startedAt }: Lineage, holder: ProcessRow | null | undefined): boolean {
  if (!holder) return false;
  // On Linux, a leader with no start time had gone before it could be read.
  return startedAt === undefined ? process.platform === "linux" : holder.startedAt !== startedAt;
}

function signalAll(family: ProcessRow[], name: NodeJS.Signals): Promise<void> {
  return inSlices(family, ({ pid, startedAt }) => {
    // The listing took a while, so the id may be another's by now.
    if (process.platform !== "linux" || rowOf(pid)?.startedAt === startedAt) signal(pid, name);
  });
}

/** Ends a program with all that it started, as far as this system can tell what that is. */
export async function killAll(lineage: Lineage): Promise<void> {
  if (process.platform === "win32") killTree(lineage.leader);
  else await killFamily(lineage).catch(() => killTree(lineage.leader));
}
