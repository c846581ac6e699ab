import { execFile, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

const logind = ["--system", "--dest", "org.freedesktop.login1"];

/** `auto` is this process's session or, under a user's service manager, their graphical one. */
export async function isLocked(signal: AbortSignal): Promise<boolean> {
  const { stdout } = await promisify(execFile)(
    "gdbus",
    [
      "call",
      ...logind,
      "--object-path=/org/freedesktop/login1/session/auto",
      "--method=org.freedesktop.DBus.Properties.Get",
      "org.freedesktop.login1.Session",
      "LockedHint",
    ],
    { signal },
  );
  return stdout.includes("true");
}

/**
 * Follows logind's `LockedHint`, which GNOME and KDE set. Where there is no logind or no `gdbus`,
 * the session never counts as locked.
 */
export function watchSessionLock(onChange: (locked: boolean) => void, signal: AbortSignal): void {
  // logind gives every session and service manager this variable.
  if (process.platform !== "linux" || !process.env.XDG_RUNTIME_DIR) return;

  // setpriv ends the monitor even if this process is killed.
  const monitor = spawn("setpriv", ["--pdeathsig", "TERM", "gdbus", "monitor", ...logind], {
    stdio: ["ignore", "pipe", "ignore"],
    signal,
  });
  let answers = Promise.resolve();
  const tell = (ask: () => Promise<boolean>): void => {
    answers = answers.then(async () => {
      const locked = await ask().catch(() => false);
      if (!signal.aborted) onChange(locked);
    });
  };
  // With nothing left to announce the unlock, a lock must not last.
  const ended = (): void => tell(async () => false);
  monitor.on("error", ended).on("close", ended);
  // A signal may be about another session, so it only prompts the question.
  createInterface(monitor.stdout).on("line", (line) => {
    if (/LockedHint|is owned by/.test(line)) tell(() => isLocked(signal));
  });
}
