import type { Command } from "commander";
import { connect } from "../../client/index.js";
import { using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

export function define(command: Command): void {
  command.option(...jsonFlag).action((options: JsonOption) =>
    using(connect(), async (client) => {
      const result = await client.request("action.run", { action: "undo" });
      report(options, result, result.message);
    }),
  );
}
