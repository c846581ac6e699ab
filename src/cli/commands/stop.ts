import type { Command } from "commander";
import { connectIfRunning } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

export function define(command: Command): void {
  command.option(...jsonFlag).action(async (options: JsonOption) => {
    const client = await connectIfRunning();
    if (!client) return report(options, { stopped: false }, "flickmux was not running.");
    await client.request("service.stop", {});
    await client.closed;
    report(options, { stopped: true }, "flickmux has stopped.");
  });
}
