import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { type Heap, loadHeap } from "../../bindings/heap.js";
import { besideAddon } from "./installation.js";

const quietMs = 15_000;

/**
 * Gives memory back once this process has been quiet for a while. V8 and `malloc` by themselves keep
 * their half-empty pages, about 5 MiB each. Returns the function to call on any activity.
 */
export function compactWhenQuiet(): () => void {
  const heap = heapIfBuilt();
  heap.keepSmall?.();
  setFlagsFromString("--expose-gc");
  const collect: () => void = runInNewContext("gc");
  const timer = setTimeout(() => {
    setFlagsFromString("--compact-on-every-full-gc");
    // The second pass releases the pages that the first one emptied.
    collect();
    collect();
    setFlagsFromString("--no-compact-on-every-full-gc");
    heap.trim?.();
  }, quietMs).unref();
  return () => void timer.refresh();
}

/** It only saves memory, so all goes on where it is missing: off Linux, or with nothing built. */
function heapIfBuilt(): Heap {
  try {
    return loadHeap(besideAddon("flickmux_heap.so"));
  } catch {
    return {};
  }
}
