import type { Command } from "commander";
import { builtinOutlines, strokeAlong } from "../../gestures/outlines.js";
import { connectOrStart, using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

export function draw(program: Command): void {
  program
    .command("draw")
    .description("send a stroke through the recognizer, as if drawn with the mouse")
    .argument("<gesture>", [...builtinOutlines.keys()].join(", "))
    .option(...jsonFlag)
    .action(async (name: string, options: JsonOption) => {
      const outline = builtinOutlines.get(name);
      if (!outline) {
        const known = [...builtinOutlines.keys()].join(", ");
        throw new Error(`There is no gesture "${name}". The gestures are: ${known}.`);
      }
      const match = await using(connectOrStart(), (client) =>
        client.request("stroke.submit", { points: strokeAlong(outline) }),
      );
      const verdict = match.name ? `Recognised ${match.name}` : "Not recognised";
      report(options, match, `${verdict} (score ${match.score.toFixed(2)}).`);
      if (!match.name) process.exitCode = 1;
    });
}
