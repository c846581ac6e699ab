import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

export const manifest: { version: string; description: string } = createRequire(import.meta.url)(
  "flickmux/package.json",
);

/** The script that is the `flickmux` command. */
export const cliFile: string = fileURLToPath(new URL("../cli/main.js", import.meta.url));
