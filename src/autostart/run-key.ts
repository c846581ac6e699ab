import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { systemProgram } from "../platform/programs.js";
import { FlickmuxError } from "../protocol/errors.js";
import { commandLine, type LoginEntry } from "./entry.js";

const key = "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run";
const regExe = systemProgram("reg.exe");
/** Node is a console program. This gives it, and all it starts, a console with no window. */
const headless = [systemProgram("conhost.exe"), "--headless"];
/** Windows silently skips a longer one. */
const longestCommand = 260;

/** A value under the user's Run key: it needs no administrator, and Task Manager lists it. */
export function runKeyEntry(name: string): LoginEntry {
  return {
    places: () => (readValue(name) === null ? [] : [`${key}\\${name}`]),

    enable(launch): void {
      // No path can hold a quote, and a backslash is special only before one.
      const words = commandLine(launch, "serve").map((word) =>
        /^\w+$/.test(word) ? word : `"${word.replace(/\\+$/, "$&$&")}"`,
      );
      const value = [...headless, ...words].join(" ");
      if (value.length > longestCommand) {
        throw new FlickmuxError(
          "refused",
          `Windows runs at most ${longestCommand} characters at logon, and this has ${value.length}: ${value}\nInstall flickmux in a folder with a shorter path.`,
        );
      }
      reg("add", key, "/v", name, "/t", "REG_SZ", "/d", value, "/f");
    },

    disable(): void {
      if (readValue(name) !== null) reg("delete", key, "/v", name, "/f");
    },

    command(): string[] | null {
      const words = readValue(name)?.match(/"[^"]*"|\S+/g);
      return words?.slice(headless.length).map((word) => word.replaceAll('"', "")) ?? null;
    },
  };
}

function reg(...args: string[]): void {
  execFileSync(regExe, args, { stdio: "pipe" });
}

/** By export, because `reg query` prints in a code page that garbles most names. */
function readValue(name: string): string | null {
  const folder = mkdtempSync(join(tmpdir(), "flickmux-"));
  try {
    const file = join(folder, "run.reg");
    const { status, error } = spawnSync(regExe, ["export", key, file], { stdio: "ignore" });
    if (error) throw error;
    if (status !== 0) return null; // A new account has no such key.
    const value = new RegExp(`^"${name}"="(.*)"$`, "m").exec(readFileSync(file, "utf16le"))?.[1];
    return value?.replace(/\\(.)/g, "$1") ?? null;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
