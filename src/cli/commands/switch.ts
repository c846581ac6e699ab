import type { Command } from "commander";
import { FlickmuxError } from "../../client/index.js";
import { connectOrStart, using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

export function define(command: Command): void {
  command
    .argument("<agent>", "its id, as `flickmux status` lists it")
    .option(...jsonFlag)
    .action((id: string, options: JsonOption) =>
      using(connectOrStart(), async (client) => {
        const agent = await client.request("agent.switch", { agent: id });
        if (agent.exit) {
          const message = `${agent.name} could not start: ${agent.exit.reason}. Check agents.json.`;
          throw new FlickmuxError("agent_not_running", message);
        }
        report(options, agent, `→ ${agent.name}`);
      }),
    );
}
