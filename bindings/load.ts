import { createRequire } from "node:module";
import { dirname } from "node:path";

const require = createRequire(import.meta.url);
const loadFrom: (packageRoot: string) => unknown = require("node-gyp-build");

/** The addon, from `build/` or else `prebuilds/`. Each wrapper types the part that it uses. */
export const addon: unknown = loadFrom(dirname(require.resolve("flickmux/package.json")));
