import { familyIn, type Lineage, leaderLives, startTimesOf } from "../../platform/family.js";
import { listBelow, type ProcessRow, ticksNow } from "../../platform/process-table.js";

/** After activity: late enough to be out of an echo's way. */
const soonMs = 5;
/** Under steady activity the pause doubles, up to this. */
const steadyMs = 160;
/** A large family is counted less often. */
const msPerProcess = 4;
/** The pauses between counts once the activity is over. After the last, nothing wakes. */
const laterMs = [15, 30, 60, 120, 250, 500, 2000];

/** So many of those fit between two keys of a typist, whose activity is steady all the same. */
const typingCounts = 3;

/** Keeps a run's lineage up to date, since its children cannot be traced to it once it has gone. */
export class Census {
  /** Members outside the leader's session at the last count. */
  #apart: Record<number, number> = {};
  #timer: NodeJS.Timeout | undefined;
  /** A count is under way, or is due as soon as one may be. */
  #due = false;
  #quietCounts = 0;
  #leastPauseMs = soonMs;
  #notBefore = 0;
  #closed = false;

  constructor(
    private lineage: Lineage,
    private readonly onCount: (lineage: Lineage) => void,
  ) {
    this.onActivity();
  }

  onActivity(): void {
    this.#quietCounts = 0;
    if (this.#due) return;
    this.#due = true;
    this.#countIn(soonMs);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  #countIn(ms: number): void {
    clearTimeout(this.#timer);
    if (this.#closed) return;
    const waitMs = Math.max(ms, this.#notBefore - performance.now());
    this.#timer = setTimeout(() => void this.#count(), waitMs).unref();
  }

  async #count(): Promise<void> {
    this.#due = true;
    const since = ticksNow();
    const rows = await listBelow(this.lineage.leader);
    // A leader that is going has no children to show, and the last count must stand.
    if (this.#closed || !leaderLives(this.lineage)) return;
    this.#note(rows, since);
    this.#leastPauseMs =
      this.#quietCounts > typingCounts ? soonMs : Math.min(2 * this.#leastPauseMs, steadyMs);
    this.#notBefore = performance.now() + Math.max(this.#leastPauseMs, msPerProcess * rows.length);
    this.#due = false;
    const pauseMs = laterMs[this.#quietCounts++];
    if (pauseMs !== undefined) this.#countIn(pauseMs);
  }

  #note(rows: ProcessRow[], countedAt: number): void {
    const { leader, gap } = this.lineage;
    const family = familyIn(rows, { ...this.lineage, known: {} });
    const children = family.filter(({ parent }) => parent === leader);
    const apart = family.filter((row) => row.session !== leader && row.parent !== leader);
    // One that is seen for the first time may be a daemon, whose parent is about to exit.
    const isSettled = ({ pid, startedAt }: ProcessRow): boolean => this.#apart[pid] === startedAt;
    const unsettled = apart.filter((row) => !isSettled(row));
    const since = unsettled.reduce((first, row) => Math.min(first, row.startedAt), countedAt);
    this.lineage = {
      ...this.lineage,
      known: startTimesOf([...children, ...apart.filter(isSettled)]),
      gap: gap && { ...gap, since: Math.max(gap.since, since) },
    };
    this.#apart = startTimesOf(apart);
    this.onCount(this.lineage);
  }
}
