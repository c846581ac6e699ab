import type { Command } from "commander";
import { connectOrFail, using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

export function define(command: Command): void {
  command
    .argument("<agent>", "its id, as `flickmux status` lists it")
    .option(...jsonFlag)
    .action((agent: string, options: JsonOption) =>
      using(connectOrFail(), async (client) => {
        const status = await client.request("agent.interrupt", { agent });
        report(options, status, `Interrupted ${status.name}, which is now ${status.state}.`);
      }),
    );
}
