import type { Command } from "commander";
import { connectOrFail, using } from "../connection.js";
import { describeMouseHook, type JsonOption, jsonFlag, report } from "../output.js";

/** Both `pause` and `resume`. */
export function define(command: Command): void {
  command.option(...jsonFlag).action((options: JsonOption) =>
    using(connectOrFail(), async (client) => {
      const input = await client.request("input.pause", { paused: command.name() === "pause" });
      report(options, input, describeMouseHook(input));
    }),
  );
}
