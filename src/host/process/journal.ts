import { now } from "../../platform/clock.js";
import { onlyStatuses } from "../../screen/status-sequence.js";
import type { Entry, Happening } from "../protocol.js";

/** Twice what a reply keeps of a program's output. */
const recentChars = 2 * 1024 * 1024;
/** For the hooks and statuses before that. */
const olderChars = 16 * 1024 * 1024;
/** What an entry costs besides its text. */
const overheadChars = 100;

export function sizeOf(entry: Entry): number {
  const text = entry.type === "output" ? entry.data : entry.type === "hook" ? entry.payload : "";
  return overheadChars + text.length;
}

/**
 * What has happened in one run, for as long as a service may still need it. When it is full, old
 * output goes first: a flood must not push out the hook or the status that ended a turn.
 */
export class Journal {
  /** The number of the last entry. */
  seq = 0;
  /** The number of the last entry whose output was cut. */
  cutThrough = 0;
  /** Whole, and with no number missing. */
  readonly #recent: Entry[] = [];
  readonly #older: Entry[] = [];
  #recentSize = 0;
  #olderSize = 0;

  add(happening: Happening): Entry {
    const entry = { ...happening, seq: ++this.seq, at: now() };
    this.#recent.push(entry);
    this.#recentSize += sizeOf(entry);
    while (this.#recentSize > recentChars) this.#age();
    return entry;
  }

  /** The first entry after `seq` that is still at hand. */
  after(seq: number): Entry | undefined {
    const older = seq < (this.#older.at(-1)?.seq ?? 0);
    if (older) return this.#older.find((entry) => entry.seq > seq);
    return this.#recent[Math.max(0, seq + 1 - (this.#recent[0]?.seq ?? 0))];
  }

  trim(through: number): void {
    this.#olderSize -= dropThrough(this.#older, through);
    this.#recentSize -= dropThrough(this.#recent, through);
  }

  #age(): void {
    let entry = this.#recent.shift() as Entry;
    this.#recentSize -= sizeOf(entry);
    if (entry.type === "output") {
      this.cutThrough = entry.seq;
      entry = { ...entry, data: onlyStatuses(entry.data), cut: true };
      if (this.#merges(entry)) this.#olderSize -= sizeOf(this.#older.pop() as Entry);
    }
    this.#older.push(entry);
    this.#olderSize += sizeOf(entry);
    while (this.#olderSize > olderChars && this.#older.length > 1)
      this.#olderSize -= sizeOf(this.#older.shift() as Entry);
  }

  /** Of output that was cut to nothing, only the time counts, and only where it shows a silence. */
  #merges({ at }: Entry): boolean {
    const [before, last] = [this.#older.at(-2), this.#older.at(-1)];
    return last?.type === "output" && last.data === "" && at - (before?.at ?? 0) < 50;
  }
}

/** Returns the size of what it dropped. */
function dropThrough(entries: Entry[], through: number): number {
  const kept = entries.findIndex(({ seq }) => seq > through);
  const dropped = entries.splice(0, kept < 0 ? entries.length : kept);
  return dropped.reduce((size, entry) => size + sizeOf(entry), 0);
}
