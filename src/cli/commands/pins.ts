import { resolve } from "node:path";
import type { Command } from "commander";
import type { Pin } from "../../client/index.js";
import { splitWorkspace } from "../../protocol/addresses.js";
import { placeFromWords, placeInWords } from "../../protocol/line-words.js";
import { counted } from "../../protocol/words.js";
import { connectOrStart, using } from "../connection.js";
import { columns, type JsonOption, jsonFlag, report } from "../output.js";

export function define(command: Command): void {
  command
    .command("list", { isDefault: true })
    .description("list what goes along with each prompt in this workspace")
    .option("--agent <agent>", "as this agent gets them, from its own folder")
    .option(...jsonFlag)
    .action((options: JsonOption & { agent?: string }) =>
      using(connectOrStart(), async (client) => {
        const { pins } = await client.request("pins.list", { agent: options.agent });
        const rows = pins.map((pin) => [String(pin.id), placeInWords(pin), noteOn(pin)]);
        const none = "Nothing is pinned. To pin: flickmux pins add PATH[:FROM-TO]";
        report(options, { pins }, columns(rows) || none);
      }),
    );

  command
    .command("add <file>")
    .description("pin a file, or lines of it, as in src/a.ts:10-40")
    .option(...jsonFlag)
    .action((file: string, options: JsonOption) => {
      const { path, lines } = placeFromWords(file);
      if (lines && (lines.from < 1 || lines.from > lines.to))
        command.error(`error: ${file} names no lines. They count from 1, with the lower first.`);
      return using(connectOrStart(), async (client) => {
        // On another machine, a path is from the project's folder.
        const isFar = splitWorkspace(client.options.workspace) !== null;
        const pin = await client.request("pins.add", { path: isFar ? path : resolve(path), lines });
        report(options, pin, `Pinned ${placeInWords(pin)}. ${noteOn(pin)}`.trim());
      });
    });

  command
    .command("remove [pin...]")
    .description("take pins away, each by its number or as it is listed")
    .option("--all", "every pin of this workspace")
    .option(...jsonFlag)
    .action((names: string[], options: JsonOption & { all?: boolean }) => {
      if (names.length > 0 === Boolean(options.all))
        command.error("error: name the pins to remove, or give --all");
      return using(connectOrStart(), async (client) => {
        const { pins } = await client.request("pins.list", {});
        const ids = options.all ? null : names.flatMap((name) => idsOf(name, pins));
        const result = await client.request("pins.remove", { ids });
        report(options, result, `Removed ${counted(result.removed, "pin")}.`);
      });
    });
}

function noteOn({ problem, cut }: Pin): string {
  return problem ?? (cut ? "Only its start fits." : "");
}

function idsOf(name: string, pins: Pin[]): number[] {
  const named = pins.filter((pin) => [String(pin.id), pin.path, placeInWords(pin)].includes(name));
  if (named.length === 0) throw new Error(`There is no pin ${name}. To list them: flickmux pins`);
  return named.map(({ id }) => id);
}
