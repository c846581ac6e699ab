import { chmodSync, rmSync, statSync, writeFileSync } from "node:fs";
import Sqlite from "libsql";
import ThreadedSqlite from "libsql/promise";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import { migrations } from "./migrations.js";

export type Parameters = Record<string, string | number | null>;

export const roomAdvice = "Check that the disk has room and that the folder can be written.";

/** A write-ahead log that is longer is due to be moved into the database. */
export const logBytes = 4 * 1024 * 1024;
/** With a write-ahead log, NORMAL survives any crash of the process without a sync per write. */
const logSettings = `PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0;
  PRAGMA journal_size_limit = ${logBytes}`;

/** The database, its write-ahead log and the log's index. */
export function filesOf(file: string): string[] {
  return [file, `${file}-wal`, `${file}-shm`];
}

/** An open SQLite file, at the current version. Every failure says which file and what to do. */
export class Connection {
  readonly #sqlite: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();
  /** A second connection, whose statements run on one of libsql's own threads. */
  #threaded: ThreadedSqlite | undefined;
  #closed = false;

  /** With `asItIs` it keeps its version, since an older service may be using it. */
  constructor(
    readonly file: string,
    { asItIs = false }: { asItIs?: boolean } = {},
  ) {
    // SQLite would take it for a new database, and delete the log that may hold the last turns.
    const size = statSync(file, { throwIfNoEntry: false })?.size;
    if (size === 0) {
      throw new FlickmuxError(
        "storage",
        `${file} is empty: the history that it held is gone. It has been left as it is. Move it aside to start afresh, or restore a backup.`,
      );
    }
    this.#sqlite = this.#guard(() => new Sqlite(file));
    try {
      const version = this.#open();
      if (!asItIs) this.#migrate(version);
    } catch (error) {
      // A first start on a full disk must not look like a lost history at the second.
      if (size === undefined && statSync(file).size === 0) rmSync(file);
      throw error;
    }
  }

  /** Returns its version. */
  #open(): number {
    const { file } = this;
    const version = this.all<{ user_version: number }>("PRAGMA user_version")[0]?.user_version ?? 0;
    if (version > migrations.length) {
      throw new FlickmuxError(
        "storage",
        `${file} was written by a newer flickmux and has been left as it is. Upgrade flickmux.`,
      );
    }
    this.#guard(() => {
      chmodSync(file, 0o600);
      this.#sqlite.exec(
        `PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; ${logSettings};
         PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON`,
      );
      // The log's files appear only with the next read, and callers look at them.
      this.#sqlite.exec("SELECT count(*) FROM sqlite_schema");
    });
    return version;
  }

  #migrate(version: number): void {
    for (const [index, migration] of migrations.entries()) {
      if (index < version) continue;
      this.transaction(() => this.#sqlite.exec(`${migration}; PRAGMA user_version = ${index + 1}`));
    }
  }

  all<Row>(sql: string, parameters: Parameters = {}): Row[] {
    return this.#guard(() => this.#prepare(sql).all(parameters) as Row[]);
  }

  /** Returns the number of rows changed. */
  run(sql: string, parameters: Parameters = {}): number {
    return this.#guard(() => this.#prepare(sql).run(parameters).changes);
  }

  /** One inside another is part of that. */
  transaction<T>(work: () => T): T {
    if (this.inTransaction) return work();
    return this.#guard(() => {
      this.#sqlite.exec("BEGIN IMMEDIATE");
      try {
        const result = work();
        this.#sqlite.exec("COMMIT");
        return result;
      } finally {
        // A full disk has rolled back already.
        if (this.#sqlite.inTransaction) this.#sqlite.exec("ROLLBACK");
      }
    });
  }

  get inTransaction(): boolean {
    return this.#sqlite.inTransaction;
  }

  /** Writes all that this connection can read to a new file, or leaves none. */
  copyTo(file: string): void {
    writeFileSync(file, "", { mode: 0o600, flag: "wx" });
    try {
      this.#sqlite.prepare("VACUUM INTO :file").run({ file });
    } catch (error) {
      for (const path of [file, `${file}-journal`]) rmSync(path, { force: true });
      throw error;
    }
  }

  /** Moves the log into the database. That waits for the disk, so another thread does it. */
  async checkpoint(): Promise<void> {
    await this.#inThread("PRAGMA wal_checkpoint(PASSIVE)");
    await this.#beginLog();
  }

  /** As `checkpoint`, and leaves nothing of the old log. False if a reader was in the way. */
  async truncateLog(): Promise<boolean> {
    const size = (): number => statSync(`${this.file}-wal`, { throwIfNoEntry: false })?.size ?? 0;
    const before = size();
    // The first does most of the work, and the second holds up writers while it does the rest.
    await this.#inThread("PRAGMA wal_checkpoint(PASSIVE); PRAGMA wal_checkpoint(TRUNCATE)");
    const after = size();
    await this.#beginLog();
    // The thread returns no rows. Only a truncation shrinks the log to anything but its limit.
    return after === 0 || (after < before && after !== logBytes);
  }

  close(): void {
    this.#closed = true;
    this.#threaded?.close();
    this.#sqlite.close();
  }

  /** The first write after a checkpoint waits for the disk too. This one changes nothing. */
  async #beginLog(): Promise<void> {
    // If another write is in the way, that one has done it.
    await this.#inThread("PRAGMA application_id = 0").catch(() => {});
  }

  async #inThread(sql: string): Promise<void> {
    if (this.#closed) return;
    this.#threaded ??= new ThreadedSqlite(this.file, {});
    await this.#threaded.exec(`${logSettings}; ${sql}`);
  }

  #prepare(sql: string): Sqlite.Statement {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #guard<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (error instanceof FlickmuxError) throw error;
      const cause = toFailure(error).message;
      const damaged = isDamage(error);
      // Writing on could spoil what can still be recovered.
      if (damaged) this.#sqlite.exec("PRAGMA query_only = ON");
      const advice = damaged
        ? "It is damaged, and has been left as it is. Move it aside to start afresh, or restore a backup."
        : roomAdvice;
      throw new FlickmuxError("storage", `${this.file}: ${cause}. ${advice}`);
    }
  }
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(String((error as { code?: string }).code));
}
