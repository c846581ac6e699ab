import {
  appendFileSync,
  copyFileSync,
  fstatSync,
  mkdirSync,
  statSync,
  truncateSync,
} from "node:fs";
import { dirname } from "node:path";
import { format } from "node:util";

const rotateAtBytes = 1024 * 1024;

export function olderLog(file: string): string {
  return `${file}.1`;
}

/** From now on, whatever this process tells `console.error`, and its crash, also goes to `file`. */
export function keepLog(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const write = (...values: unknown[]): void => append(file, describe(values));
  if (isStderr(file)) {
    console.error = write;
    return;
  }
  const show = console.error;
  console.error = (...values: unknown[]): void => {
    write(...values);
    show(...values);
  };
  process.on("uncaughtExceptionMonitor", (error) => write(error));
}

/** An error's other fields, such as a command's arguments, may hold a prompt. */
function describe(values: unknown[]): string {
  return format(...values.map((value) => (value instanceof Error ? value.stack : value)));
}

/** It is for a service in the background, so that even a native crash leaves its last words. */
function isStderr(file: string): boolean {
  const log = statSync(file, { bigint: true, throwIfNoEntry: false });
  const stderr = fstatSync(2, { bigint: true });
  return log?.ino === stderr.ino && log.dev === stderr.dev;
}

function append(file: string, text: string): void {
  try {
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) >= rotateAtBytes) {
      // Not renamed, because stderr may be this file and would follow it.
      copyFileSync(file, olderLog(file));
      truncateSync(file);
    }
    appendFileSync(file, `${new Date().toISOString()} ${text}\n`, { mode: 0o600 });
  } catch {
    // A full disk must not end the agents, and there is nowhere left to report it.
  }
}
