import { type FSWatcher, watch } from "node:fs";
import { basename, dirname } from "node:path";

/**
 * Calls `onChange` when one of these files or folders changes, comes or goes. One that is missing is
 * waited for in the nearest folder that is there, so watch again after each change.
 */
export function watchPaths(paths: string[], onChange: () => void): () => void {
  const watchers: FSWatcher[] = [];
  function add(path: string, only?: string): boolean {
    try {
      const watcher = watch(path, { persistent: false }, (_, name) => {
        if (!only || !name || name === only) onChange();
      });
      watchers.push(watcher.on("error", onChange));
      return true;
    } catch {
      return false;
    }
  }
  for (const path of paths) {
    let at = path;
    for (let isWatched = add(at); !isWatched && at !== dirname(at); at = dirname(at))
      isWatched = add(dirname(at), basename(at));
  }
  return () => {
    for (const watcher of watchers) watcher.close();
  };
}
