import { Logind, root } from "./logind.js";

/** This process's session or, under a user's service manager, their graphical one. */
const ownSession = `${root}/session/auto`;

function hasLockedHint(logind: Logind, session = ownSession): Promise<boolean> {
  return logind.get(session, "Session", "LockedHint");
}

/** False also if logind does not say in time. */
export async function isLocked(patienceMs: number): Promise<boolean> {
  const logind = Logind.connect(patienceMs);
  if (!logind) return false;
  return hasLockedHint(logind)
    .catch(() => false)
    .finally(() => logind.close());
}

/**
 * True unless the screen shows an unlocked session of this user's. It asks about the seat, because
 * the service outlives the session that it began in, and that one is then inactive for ever.
 */
async function isAway(logind: Logind): Promise<boolean> {
  const seat = `${root}/seat/seat0`;
  const [, session] = await logind.get<[string, string]>(seat, "Seat", "ActiveSession");
  if (session === "/") return true;
  const [uid] = await logind.get<[number, string]>(session, "Session", "User");
  return uid !== process.getuid?.() || hasLockedHint(logind, session);
}

/** Follows logind's `LockedHint`, which GNOME and KDE set. With no logind, nothing is ever locked. */
export function watchSessionLock(onChange: (locked: boolean) => void, signal: AbortSignal): void {
  // logind gives every session and service manager this variable.
  if (process.env.XDG_RUNTIME_DIR) watch(hasLockedHint, onChange, signal);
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
    console.error("Cannot follow logind, so gestures stay on at a lock screen."),
  );
}

function watch(
  ask: (logind: Logind) => Promise<boolean>,
  onChange: (answer: boolean) => void,
  signal: AbortSignal,
  onBlind: () => void = () => {},
): void {
  if (signal.aborted) return;
  const logind = Logind.connect();
  if (!logind) return void onBlind();
  signal.addEventListener("abort", () => logind.close());

  let answers = Promise.resolve();
  let blind = false;
  // A signal may be about another session, so it only prompts the question.
  const askAgain = (): void => {
    answers = answers.then(async () => {
      const running = await logind.isRunning().catch(() => false);
      // With nothing left to announce the unlock, a lock must not last.
      const answer = running && (await ask(logind).catch(() => false));
      if (signal.aborted) return;
      if (!running && !blind) onBlind();
      blind = !running;
      onChange(answer);
    });
  };
  logind.listen(askAgain).then(askAgain, askAgain);
  void logind.lost.then(askAgain);
}
