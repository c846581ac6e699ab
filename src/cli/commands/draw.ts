import { type Command, InvalidArgumentError } from "commander";
import { loadGestures } from "../../config/gestures.js";
import { allOutlines, isDirections } from "../../config/shapes.js";
import { suggest } from "../../config/suggest.js";
import { resolvePaths } from "../../platform/paths.js";
import { directionsOutline, strokeAlong } from "../../protocol/outlines.js";
import { printable } from "../../screen/sequences.js";
import { connectOrStart, using } from "../connection.js";
import { followOutcome } from "../gesture-outcome.js";
import { type JsonOption, jsonFlag, report, withOutput } from "../output.js";

export function define(command: Command): void {
  command
    .argument("<gesture>", "a gesture's name, or directions such as down-left")
    .option("--wait <seconds>", "how long to wait for the outcome of its action", parseSeconds, 3)
    .option(...jsonFlag)
    .action(async (name: string, options: JsonOption & { wait: number }) => {
      const outlines = allOutlines(loadGestures(resolvePaths().gesturesFile).gestures);
      const outline = outlines.get(name) ?? (isDirections(name) && directionsOutline(name));
      if (!outline)
        throw new Error(`There is no gesture "${name}"; ${suggest(name, [...outlines.keys()])}`);

      const { match, outcome } = await using(connectOrStart(), async (client) => {
        const outcomeOf = await followOutcome(client);
        const match = await client.request("stroke.submit", { points: strokeAlong(outline) });
        return { match, outcome: match.name ? await outcomeOf(match.name, options.wait) : null };
      });
      const verdict = match.name ? `Recognised ${match.name}` : "Not recognised";
      const text = `${verdict} (score ${match.score.toFixed(2)}).`;
      report(options, { ...match, ...outcome }, withOutput(text, outcome?.output));
      if (outcome && outcome.outcome !== "done") console.error(printable(outcome.message));
      if (!outcome || outcome.outcome === "refused") process.exitCode = 1;
    });
}

function parseSeconds(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= 86_400) return Number(text);
  throw new InvalidArgumentError("Give a number of seconds, up to 86400.");
}
