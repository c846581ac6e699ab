import type { Command } from "commander";
import { loadGestures } from "../../config/gestures.js";
import { suggest } from "../../config/suggest.js";
import { allOutlines, isDirections } from "../../gestures/definitions.js";
import { directionsOutline, strokeAlong } from "../../gestures/outlines.js";
import { resolvePaths } from "../../platform/paths.js";
import { connectOrStart, using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

export function define(command: Command): void {
  command
    .argument("<gesture>", "a gesture's name, or directions such as down-left")
    .option(...jsonFlag)
    .action(async (name: string, options: JsonOption) => {
      const outlines = allOutlines(loadGestures(resolvePaths().gesturesFile).gestures);
      const outline = outlines.get(name) ?? (isDirections(name) && directionsOutline(name));
      if (!outline)
        throw new Error(`There is no gesture "${name}"; ${suggest(name, [...outlines.keys()])}`);

      const match = await using(connectOrStart(), (client) =>
        client.request("stroke.submit", { points: strokeAlong(outline) }),
      );
      const verdict = match.name ? `Recognised ${match.name}` : "Not recognised";
      report(options, match, `${verdict} (score ${match.score.toFixed(2)}).`);
      if (!match.name) process.exitCode = 1;
    });
}
