import { fileURLToPath } from "node:url";

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

export const relayName = "hook-relay.cjs";

const relay = fileURLToPath(new URL(`../agents/${relayName}`, import.meta.url));

/**
 * The shell command that agents run as a hook. Outside flickmux it does nothing. On Windows the
 * shell may be Git Bash, cmd or PowerShell, and the last would only print a quoted program's name.
 */
export const hookCommand: string =
  process.platform === "win32"
    ? `node.exe "${relay.replaceAll("\\", "/")}"`
    : [process.execPath, relay].map(quoted).join(" ");
