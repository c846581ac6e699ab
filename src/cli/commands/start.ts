import type { Command } from "commander";
import { currentDisplay } from "../../platform/display.js";
import { connectOrStart, using } from "../connection.js";
import { describeHook, type JsonOption, jsonFlag, report } from "../output.js";

export function start(program: Command): void {
  program
    .command("start")
    .description("start the service in the background, or give a running one this display")
    .option(...jsonFlag)
    .action((options: JsonOption) =>
      using(connectOrStart(), async (client) => {
        const input = await client.request("display.offer", { display: currentDisplay() });
        const { pid } = client.connection;
        report(
          options,
          { pid, input },
          `flickmux is running (pid ${pid}).\n${describeHook(input)}`,
        );
      }),
    );
}
