import type { Command } from "commander";
import { loadGestures } from "../../config/gestures.js";
import { createRecognizer, judge } from "../../gestures/recognizer.js";
import { resolvePaths } from "../../platform/paths.js";
import { type JsonOption, report } from "../output.js";
import { readStrokes } from "../stroke-file.js";

export function define(command: Command): void {
  command
    .argument("<file>", 'lines of {"points": [[x, y, ms], …]}; - reads stdin')
    .option("--json", "print JSON Lines")
    .action(async (file: string, options: JsonOption) => {
      const config = loadGestures(resolvePaths().gesturesFile);
      const recognizer = createRecognizer(config);
      for (const entry of await readStrokes(file, (points) =>
        judge(recognizer, config.minLengthPx, points),
      )) {
        if ("error" in entry) {
          if (options.json) console.log(JSON.stringify(entry));
          console.error(entry.error);
          process.exitCode = 1;
          continue;
        }
        const { name, nearest, score, verdict } = entry.result;
        const text = {
          recognized: `${name} ${score.toFixed(2)}`,
          "no-match": `not recognised${nearest ? ` (nearest: ${nearest} ${score.toFixed(2)})` : ""}`,
          "too-short": "too short",
        }[verdict];
        report(options, { line: entry.line, ...entry.result }, `${entry.line}: ${text}`);
      }
    });
}
