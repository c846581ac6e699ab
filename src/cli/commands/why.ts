import type { Command } from "commander";
import type { ResponseOf } from "../../client/index.js";
import { pathLength } from "../../protocol/strokes.js";
import { connectOrFail, using } from "../connection.js";
import { usingLibrary } from "../library.js";
import { columns, type JsonOption, jsonFlag, report, withOutput } from "../output.js";
import { captioned, picture } from "../picture.js";
import { saveRecording } from "../saving.js";

type RecentStroke = ResponseOf<"strokes.recent">["strokes"][number];

export function define(command: Command): void {
  command
    .option("--learn <name>", "make that stroke a sample of this gesture, built in or not")
    .option("--force", "with --learn, replace the directions of that name")
    .option(...jsonFlag)
    .action(async (options: JsonOption & { learn?: string; force?: boolean }) => {
      const { strokes } = await using(connectOrFail(), (client) =>
        client.request("strokes.recent", {}),
      );
      const stroke = strokes.at(-1);
      if (!stroke) throw new Error("No stroke has been drawn since the service started.");
      if (options.learn === undefined) {
        const text = captioned(picture(stroke.points, 24, 8), explain(stroke));
        return report(options, stroke, withOutput(text, stroke.output));
      }
      const name = options.learn;
      await usingLibrary(async (request) => {
        const { gestures } = await request("gestures.list", { fromFile: true });
        const recorded = gestures.some((gesture) => gesture.name === name && gesture.samples > 0);
        const mode = recorded ? "add" : options.force ? "replace" : "create";
        await saveRecording(request, { name, mode, strokes: [stroke.points] }, options);
      });
    });
}

function explain(stroke: RecentStroke): string[] {
  const { verdict, candidates, threshold, handled } = stroke;
  const age = `Drawn ${Math.round((Date.now() - stroke.time) / 1000)} s ago.`;
  if (verdict === "too-short") {
    const length = Math.round(pathLength(stroke.points));
    return [
      age,
      `Too short: ${length} px, and a gesture needs ${stroke.minLengthPx}. It counted as a click.`,
    ];
  }
  const scores = candidates.map(({ name, score }) => [`  ${name}`, score.toFixed(2)]);
  const ranking = [
    `Nearest, against a threshold of ${threshold.toFixed(2)}:`,
    ...columns(scores).split("\n"),
  ];
  if (verdict === "no-match") {
    return [age, "Not recognised.", ...ranking, "To teach it: flickmux why --learn NAME"];
  }
  return [
    age,
    `Recognised as ${candidates[0]?.name}: ${handled?.message ?? "pending"}`,
    ...ranking,
  ];
}
