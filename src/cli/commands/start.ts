import type { Command } from "commander";
import { currentDisplay } from "../../platform/display.js";
import { connectOrStart, using } from "../connection.js";
import { describeHook, type JsonOption, jsonFlag, report } from "../output.js";

export function define(command: Command): void {
  command.option(...jsonFlag).action((options: JsonOption) =>
    using(connectOrStart(), async (client) => {
      const input = await client.request("display.offer", { display: currentDisplay() });
      const { pid } = client.connection;
      report(options, { pid, input }, `flickmux is running (pid ${pid}).\n${describeHook(input)}`);
    }),
  );
}
