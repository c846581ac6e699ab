import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** Only glibc has these. */
export interface Heap {
  /** Has `malloc` give large blocks back as they are freed. */
  keepSmall?(): void;
  /** Has it give back the free pages between small ones. */
  trim?(): void;
}

/** It only saves memory, so all goes on where it is missing: off Linux, or with nothing built. */
export function loadHeap(): Heap {
  const require = createRequire(import.meta.url);
  const module = { exports: {} };
  try {
    const root = dirname(require.resolve("flickmux/package.json"));
    const addonFile: string = require("node-gyp-build").path(root);
    process.dlopen(module, join(dirname(addonFile), "flickmux_heap.so"));
    return module.exports;
  } catch {
    return {};
  }
}
