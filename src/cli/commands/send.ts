import type { Command } from "commander";
import { connectOrStart, using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";
import { promptText } from "../prompt-text.js";

interface Options extends JsonOption {
  enter?: boolean;
  keys?: string[];
}

export function define(command: Command): void {
  command
    .argument("<agent>", "its id, as `flickmux status` lists it")
    .argument("[text]", "- reads it from stdin")
    .option("--enter", "press Enter after it")
    .option("--keys <keys...>", 'keys to press after the text, as in "ctrl+c up enter"')
    .option(...jsonFlag)
    .action(async (agent: string, given: string | undefined, options: Options) => {
      const text = given === undefined ? undefined : await promptText(given);
      const request = { agent, text, keys: options.keys?.join(" "), enter: options.enter };
      const status = await using(connectOrStart(), (client) =>
        client.request("agent.send", request),
      );
      if (options.json) report(options, status, "");
    });
}
