import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const quietMs = 15_000;

/**
 * Gives memory back once this process has been quiet for a while. V8 and `malloc` by themselves keep
 * their half-empty pages, about 5 MiB each. Returns the function to call on any activity.
 */
export async function compactWhenQuiet(): Promise<() => void> {
  // Without the addon there are no gestures, as the input process will say, but there are agents.
  const native =
    process.platform === "linux"
      ? await import("../../bindings/process.js").catch(() => null)
      : null;
  native?.keepHeapSmall?.();
  setFlagsFromString("--expose-gc");
  const collect: () => void = runInNewContext("gc");
  const timer = setTimeout(() => {
    setFlagsFromString("--compact-on-every-full-gc");
    // The second pass releases the pages that the first one emptied.
    collect();
    collect();
    setFlagsFromString("--no-compact-on-every-full-gc");
    native?.trimHeap?.();
  }, quietMs).unref();
  return () => void timer.refresh();
}
