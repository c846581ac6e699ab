import type { Command } from "commander";
import { connect } from "../../client/index.js";
import { using } from "../connection.js";
import { describeHook, type JsonOption, jsonFlag, report } from "../output.js";

/** Both `pause` and `resume`. */
export function define(command: Command): void {
  command.option(...jsonFlag).action((options: JsonOption) =>
    using(connect(), async (client) => {
      const input = await client.request("input.pause", { paused: command.name() === "pause" });
      report(options, input, describeHook(input));
    }),
  );
}
