import { type FSWatcher, watch } from "node:fs";

/** Lets an `rm -r` finish, which would fail on a folder that fills up again. */
const settleMs = 100;
/** For what no watcher reports, and to try again what has failed. */
const intervalMs = 5000;

/**
 * Calls `check`, never twice at once, whenever a file comes or goes in one of `folders` and now and
 * then besides. Returns a function that ends that.
 */
export function keepChecking(
  folders: () => string[],
  check: () => Promise<void>,
): () => Promise<void> {
  let watchers: FSWatcher[] = [];
  let running: Promise<void> = Promise.resolve();
  let due = false;
  let ended = false;

  const checkSoon = (): void => {
    if (due) return;
    due = true;
    setTimeout(() => {
      running = running.then(async () => {
        due = false;
        if (ended) return;
        await check().catch(console.error);
        rewatch();
      });
    }, settleMs).unref();
  };

  /** A watcher stays with a deleted folder, not with its name. */
  function rewatch(): void {
    const old = watchers;
    watchers = folders().flatMap((folder) => {
      try {
        return watch(folder, (type) => type === "rename" && checkSoon()).on("error", checkSoon);
      } catch {
        return []; // It is gone, or the system has no watchers left.
      }
    });
    for (const watcher of old) watcher.close();
  }

  rewatch();
  const interval = setInterval(checkSoon, intervalMs).unref();
  return async () => {
    ended = true;
    clearInterval(interval);
    await running;
    for (const watcher of watchers) watcher.close();
  };
}
