import { accessSync, constants, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import Database from "libsql";
import { FlickmuxError, hasCode, toFailure } from "../protocol/errors.js";

export interface Lock {
  release(): void;
}

/**
 * Connections that hold no lock now. libsql frees a connection twice when it closes one, which can
 * crash the process on Windows and macOS, so they are used again instead.
 */
const idle = new Map<string, Database.Database>();

/** Null when another process holds it. SQLite's lock is the OS's, so `kill -9` frees it. */
export function tryLock(file: string, waitMs = 0): Lock | null {
  requireWritable(dirname(file));
  const database = idle.get(file) ?? new Database(file);
  idle.delete(file);
  try {
    database.exec(`PRAGMA busy_timeout = ${waitMs}; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE`);
  } catch (error) {
    idle.set(file, database);
    if (hasCode(error, "SQLITE_BUSY")) return null;
    throw error;
  }
  return {
    release(): void {
      database.exec("ROLLBACK");
      idle.set(file, database);
    },
  };
}

/** In a read-only folder SQLite would open the file anyway, and lock nothing. */
function requireWritable(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw new FlickmuxError(
      "storage",
      `${folder} cannot be written (${toFailure(error).message}). Fix that, or set FLICKMUX_HOME to another folder.`,
    );
  }
}
