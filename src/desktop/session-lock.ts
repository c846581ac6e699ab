import { execFile, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

const logind = ["--system", "--dest", "org.freedesktop.login1"];

/** One property of an object of logind's, as `gdbus` prints it. */
async function get(
  path: string,
  kind: "Session" | "Seat",
  property: string,
  signal: AbortSignal,
): Promise<string> {
  const { stdout } = await promisify(execFile)(
    "gdbus",
    [
      "call",
      ...logind,
      `--object-path=/org/freedesktop/login1/${path}`,
      "--method=org.freedesktop.DBus.Properties.Get",
      `org.freedesktop.login1.${kind}`,
      property,
    ],
    { signal },
  );
  return stdout;
}

/** `auto` is this process's session or, under a user's service manager, their graphical one. */
export async function isLocked(signal: AbortSignal, session = "session/auto"): Promise<boolean> {
  return (await get(session, "Session", "LockedHint", signal)).includes("true");
}

/**
 * True unless the screen shows an unlocked session of this user's. It asks about the seat, because
 * the service outlives the session that it began in, and that one is then inactive for ever.
 */
async function isAway(signal: AbortSignal): Promise<boolean> {
  const active = await get("seat/seat0", "Seat", "ActiveSession", signal);
  const session = /login1\/(session\/\w+)/.exec(active)?.[1];
  if (!session) return true;
  const [user, locked] = await Promise.all([
    get(session, "Session", "User", signal),
    isLocked(signal, session),
  ]);
  return locked || !user.includes(`uint32 ${process.getuid?.()},`);
}

/**
 * Follows logind's `LockedHint`, which GNOME and KDE set. Where there is no logind or no `gdbus`,
 * the session never counts as locked.
 */
export function watchSessionLock(onChange: (locked: boolean) => void, signal: AbortSignal): void {
  // logind gives every session and service manager this variable.
  if (process.platform !== "linux" || !process.env.XDG_RUNTIME_DIR) return;
  watch(isLocked, onChange, signal);
}

/** The same, but another session on the screen counts too. Nothing else shows a lock to evdev. */
export function watchSeat(onChange: (away: boolean) => void, signal: AbortSignal): void {
  let before = false;
  const announce = (away: boolean): void => {
    if (away && !before)
      console.error("Gestures are off until your session is back on the screen.");
    before = away;
    onChange(away);
  };
  watch(isAway, announce, signal, () =>
    console.error(
      "Cannot follow logind, so gestures stay on at a lock screen. That needs gdbus and setpriv.",
    ),
  );
}

function watch(
  ask: (signal: AbortSignal) => Promise<boolean>,
  onChange: (answer: boolean) => void,
  signal: AbortSignal,
  onBlind?: () => void,
): void {
  // setpriv ends the monitor even if this process is killed.
  const monitor = spawn("setpriv", ["--pdeathsig", "TERM", "gdbus", "monitor", ...logind], {
    stdio: ["ignore", "pipe", "ignore"],
    signal,
  });
  let answers = Promise.resolve();
  const tell = (question: () => Promise<boolean>): void => {
    answers = answers.then(async () => {
      const answer = await question().catch(() => false);
      if (!signal.aborted) onChange(answer);
    });
  };
  // With nothing left to announce the unlock, a lock must not last.
  const blind = (): void => {
    if (!signal.aborted) onBlind?.();
    tell(async () => false);
  };
  // A failure to start is followed by "close" too.
  monitor.on("error", () => {}).on("close", blind);
  // A signal may be about another session, so it only prompts the question.
  createInterface(monitor.stdout).on("line", (line) => {
    if (/LockedHint|ActiveSession|is owned by/.test(line)) tell(() => ask(signal));
    if (line.includes("does not have an owner")) blind();
  });
}
