/** What one check found. Only a `failure` makes `doctor` exit non-zero. */
export type Finding = { check: string; message: string } & (
  | { level: "ok" }
  | { level: "warning" | "failure"; fix: string }
);

export const restart = "flickmux restart. Agents keep running.";

export function ok(check: string, message: string): Finding {
  return { check, level: "ok", message };
}

export function warning(check: string, message: string, fix: string): Finding {
  return { check, level: "warning", message, fix };
}

export function failure(check: string, message: string, fix: string): Finding {
  return { check, level: "failure", message, fix };
}

/** Compares dotted version numbers. */
export function isOlder(version: string, other: string): boolean {
  return version.localeCompare(other, "en", { numeric: true }) < 0;
}
