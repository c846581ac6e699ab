import { createRequire } from "node:module";
import { dirname } from "node:path";

const require = createRequire(import.meta.url);
const loadFrom: (packageRoot: string) => unknown = require("node-gyp-build");

/** The addon, from `build/` or else `prebuilds/`. Each wrapper types the part that it uses. */
export const addon: unknown = load(dirname(require.resolve("flickmux/package.json")));

function load(root: string): unknown {
  try {
    return loadFrom(root);
  } catch (cause) {
    const reason = (cause as Error).message.replace(/\s+/g, " ").trim();
    throw new Error(
      `flickmux's addon does not load (${reason}). To build it: npm run install --prefix "${root}"`,
      { cause },
    );
  }
}
