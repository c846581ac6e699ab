import type { Command } from "commander";
import { untilEnded } from "../../platform/processes.js";
import { connectIfRunning } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

const exitWaitMs = 10_000;

export function define(command: Command): void {
  command.option(...jsonFlag).action(async (options: JsonOption) => {
    const client = await connectIfRunning();
    if (!client) return report(options, { stopped: false }, "flickmux was not running.");
    await client.request("service.stop", {});
    await client.closed;
    // libsql keeps the database open until the process ends, on Windows a second or more later.
    await untilEnded(client.connection.pid, exitWaitMs);
    report(options, { stopped: true }, "flickmux has stopped.");
  });
}
