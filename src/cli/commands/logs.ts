import { existsSync, readFileSync } from "node:fs";
import type { Command } from "commander";
import { olderLog } from "../../platform/log.js";
import { resolvePaths } from "../../platform/paths.js";
import { type JsonOption, report } from "../output.js";
import { count } from "../prompt-text.js";

const pollMs = 250;

export function define(command: Command): void {
  command
    .option("-n, --lines <count>", "how many of the last lines", count, 100)
    .option("-f, --follow", "go on printing lines as they are written")
    .option("--json", "print JSON; with --follow, one object for each batch of lines")
    .action((options: JsonOption & { lines: number; follow?: boolean }) => {
      const file = resolvePaths().logFile;
      const print = (lines: string[]): void =>
        report(options, { file, lines }, lines.join("\n") || `Nothing is in ${file} yet.`);

      const current = wholeLines(file);
      print([...wholeLines(olderLog(file)), ...current].slice(-options.lines));
      if (options.follow) follow(file, current, print);
    });
}

function follow(file: string, seen: string[], print: (lines: string[]) => void): void {
  setInterval(() => {
    const now = wholeLines(file);
    // Lines begin with their time, so another first line means that the log has rotated.
    const rotated = seen.length > 0 && now[0] !== seen[0];
    const older = rotated ? wholeLines(olderLog(file)) : [];
    const added = rotated
      ? [...(older[0] === seen[0] ? older.slice(seen.length) : []), ...now]
      : now.slice(seen.length);
    seen = now;
    if (added.length > 0) print(added);
  }, pollMs);
}

function wholeLines(file: string): string[] {
  return existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
}
