import Database from "libsql";
import { hasCode } from "../protocol/errors.js";

export interface Lock {
  release(): void;
}

/** Null when another process holds it. SQLite's lock is the OS's, so `kill -9` frees it. */
export function tryLock(file: string, waitMs = 0): Lock | null {
  const database = new Database(file);
  try {
    database.exec(`PRAGMA busy_timeout = ${waitMs}; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE`);
  } catch (error) {
    database.close();
    if (hasCode(error, "SQLITE_BUSY")) return null;
    throw error;
  }
  return { release: () => database.close() };
}
