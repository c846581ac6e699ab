import { fileURLToPath } from "node:url";

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

export const relayName = "hook-relay.cjs";

/** The shell command that agents run as a hook. Outside flickmux it does nothing. */
export const hookCommand: string = [
  process.execPath,
  fileURLToPath(new URL(`../agents/${relayName}`, import.meta.url)),
]
  .map(quoted)
  .join(" ");
