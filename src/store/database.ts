import { EventEmitter } from "node:events";
import { unwatchFile, watchFile } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { nextSlice } from "../platform/slices.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import { Connection, isDamage, logBytes, type Parameters, roomAdvice } from "./connection.js";
import { HeldFiles, type Mishap } from "./held-files.js";

const watchMs = 1000;
/** How long to say that the file was put back with nothing lost. */
const noticeMs = 10 * 60_000;
/** How often, and how far apart, to try to empty a log that a backup is reading. */
const emptying = { tries: 50, apartMs: 100 };

/**
 * The service's database. SQLite writes on without a word to a file that has lost its name, so this
 * looks at the file before each use, and puts it back from the open connection.
 */
export class Database extends EventEmitter<{ notice: [] }> {
  /** What has happened to the file, if anything. */
  notice: string | null = null;
  #connection: Connection;
  #held: HeldFiles;
  /** Never closed: SQLite would delete the log by its name, which is now another file's. */
  readonly #retired: Connection[] = [];
  /** Set while the file is not in place, when a write would be lost. */
  #refusal: string | null = null;
  #beyondRepair = false;
  #timer: NodeJS.Timeout | undefined;
  #checkpoint: Promise<void> | null = null;
  #deletions = 0;
  #closed = false;

  constructor(readonly file: string) {
    super();
    this.#connection = new Connection(file);
    this.#held = new HeldFiles(file);
    watchFile(file, { interval: watchMs, persistent: false }, this.#keepInPlace);
  }

  all<Row>(sql: string, parameters: Parameters = {}): Row[] {
    return this.#use("read", () => this.#connection.all<Row>(sql, parameters));
  }

  /** Returns the number of rows changed. */
  run(sql: string, parameters: Parameters = {}): number {
    return this.#use("write", () => this.#connection.run(sql, parameters));
  }

  transaction<T>(work: () => T): T {
    return this.#use("write", () => this.#connection.transaction(work));
  }

  /** Waits for the next slice of a long read. Throws if the database was closed meanwhile. */
  async nextSlice(): Promise<void> {
    await nextSlice();
    if (this.#closed) throw new FlickmuxError("not_running", "The service ended first.");
  }

  /** A long run of writes also waits for a checkpoint, or the log could never start over. */
  async nextWritingSlice(): Promise<void> {
    await this.#checkpoint;
    await this.nextSlice();
  }

  noteDeletion(): void {
    this.#deletions++;
  }

  /** Runs a read of many slices, and again if a deletion came between: none is ever seen in part. */
  async readWhole<T>(read: () => Promise<T>): Promise<T> {
    for (;;) {
      const before = this.#deletions;
      const result = await read();
      if (this.#deletions === before) return result;
    }
  }

  /** Deleted text lingers in the write-ahead log. False if another program would not let go of it. */
  async emptyLog(): Promise<boolean> {
    for (let tries = 0; tries < emptying.tries; tries++) {
      let isEmpty = false;
      do await this.nextWritingSlice();
      while (this.#checkpoint);
      this.#keepInPlace();
      await this.#moveLog(async () => {
        isEmpty = await this.#connection.truncateLog();
      });
      if (isEmpty) return true;
      await delay(emptying.apartMs);
    }
    return false;
  }

  close(): void {
    this.#closed = true;
    unwatchFile(this.file, this.#keepInPlace);
    this.#keepInPlace();
    clearTimeout(this.#timer);
    this.#connection.close();
  }

  #use<T>(access: "read" | "write", work: () => T): T {
    if (this.#connection.inTransaction) return work();
    // While the disk is full, reads are not made to wait for one more attempt each.
    if (access === "write" || !this.#refusal) this.#keepInPlace();
    if (access === "write" && this.#refusal) throw new FlickmuxError("storage", this.#refusal);
    try {
      const result = work();
      if (access === "write" && this.#held.logBytes > logBytes && !this.#checkpoint)
        void this.#moveLog(() => this.#catchUpWithLog());
      return result;
    } catch (error) {
      throw this.#refusal ? new FlickmuxError("storage", this.#refusal) : error;
    } finally {
      if (!this.#refusal) this.#held.noteOwnWrite();
    }
  }

  async #catchUpWithLog(): Promise<void> {
    await this.#connection.checkpoint();
    // Writes that never pause keep ahead of the other thread, so the last few are moved here.
    if (!this.#closed && this.#held.logBytes > 8 * logBytes)
      this.all("PRAGMA wal_checkpoint(PASSIVE)");
  }

  #moveLog(checkpoint: () => Promise<void>): Promise<void> | null {
    if (this.#refusal) return null;
    const held = this.#held;
    held.isBeingWritten = true;
    this.#checkpoint = checkpoint()
      // The log keeps all, and a disk that is full is reported by the write that it fails.
      .catch(() => {})
      .finally(() => {
        held.noteOwnWrite();
        held.isBeingWritten = false;
        this.#checkpoint = null;
      });
    return this.#checkpoint;
  }

  readonly #keepInPlace = (): void => {
    const mishap = this.#beyondRepair ? null : this.#held.mishap();
    if (!mishap && (this.#beyondRepair || !this.#refusal)) return;
    clearTimeout(this.#timer);
    this.#refusal = null;
    // The user may have moved the file back.
    if (mishap) this.#putBack(mishap);
    else this.#tell(null);
  };

  #putBack({ what, whole }: Mishap): void {
    try {
      const aside = this.#held.replace((draft) => this.#connection.copyTo(draft));
      this.#retired.push(this.#connection);
      this.#connection = new Connection(this.file);
      this.#held = new HeldFiles(this.file);
      const outcome = whole
        ? "The service has put it back, and nothing is lost. To start afresh, stop the service first."
        : "The service has put back what it could still read. If turns are missing, restore a backup.";
      this.#tell(`${what}. ${outcome}${aside ? ` What was in its place is in ${aside}.` : ""}`);
      if (whole) this.#timer = setTimeout(() => this.#tell(null), noticeMs).unref();
    } catch (error) {
      this.#beyondRepair = isDamage(error);
      this.#refusal = this.#beyondRepair
        ? `${what}, and the history cannot be put back. Stop the service. Then move the file aside to start afresh, or restore a backup.`
        : `${what}, and cannot be put back yet: ${toFailure(error).message}. ${roomAdvice} Stopping the service before then loses the history.`;
      this.#tell(this.#refusal);
      if (!this.#beyondRepair) this.#timer = setTimeout(this.#keepInPlace, watchMs).unref();
    }
  }

  #tell(notice: string | null): void {
    this.notice = notice;
    this.emit("notice");
  }
}
