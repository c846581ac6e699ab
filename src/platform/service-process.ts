import { existsSync, readFileSync } from "node:fs";
import type { Paths } from "./paths.js";
import { birthMark } from "./processes.js";

export interface ServiceProcess {
  /** Null if something holds the lock and has not said who it is. */
  pid: number | null;
  /** Why clients cannot reach it, if it knows. */
  problem: string | null;
}

interface Note extends ServiceProcess {
  pid: number;
  birthMark: string | null;
  /** The process that becomes the service when this one has ended. */
  heir?: { pid: number; birthMark: string | null } | null;
}

export function noteText(problem: string | null, heirPid: number | null): string {
  const heir = heirPid ? { pid: heirPid, birthMark: birthMark(heirPid) } : null;
  const note: Note = { pid: process.pid, birthMark: birthMark(process.pid), problem, heir };
  return `${JSON.stringify(note)}\n`;
}

export function readNote({ processFile }: Paths): Note | null {
  return readJson(processFile);
}

/** The process that has this state folder, whether or not it answers. A killed one leaves its files. */
export async function findService(paths: Paths): Promise<ServiceProcess | null> {
  const named = livingIn(readNote(paths));
  if (named || !existsSync(paths.lockFile)) return named;

  // SQLite is loaded only now, so that commands start no slower for it.
  const { tryLock } = await import("./lock.js");
  const lock = tryLock(paths.lockFile);
  // It may have been half written, by a service that has handed over since. The lock keeps writers out.
  const note = readNote(paths);
  lock?.release();
  const living = livingIn(note);
  if (living || lock) return living;
  if (note) return note.birthMark ? { pid: null, problem: null } : note;
  // Version 0.1.0 left no note.
  return { pid: readJson<{ pid: number }>(paths.connectionFile)?.pid ?? null, problem: null };
}

function livingIn(note: Note | null): ServiceProcess | null {
  if (note?.birthMark && note.birthMark === birthMark(note.pid)) return note;
  const heir = note?.heir;
  const isAlive = heir?.birthMark && heir.birthMark === birthMark(heir.pid);
  return isAlive ? { pid: heir.pid, problem: null } : null;
}

function readJson<T>(file: string): T | null {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    return null; // It is absent, or being written.
  }
}
