import type { Command } from "commander";
import { splitAgent } from "../../protocol/addresses.js";
import { connectOrStart, using } from "../connection.js";
import { defineInstanceCommands } from "../instance-commands.js";
import { type JsonOption, jsonFlag, report } from "../output.js";
import { requireThisMachine } from "../workspace-option.js";

export function define(command: Command): void {
  defineInstanceCommands(command);

  command
    .command("restart <agent>")
    .description("stop an agent and start it again on the same conversation")
    .option("--fresh", "begin a new conversation; the old one stays in the history")
    .option(...jsonFlag)
    .action((agent: string, options: JsonOption & { fresh?: boolean }) =>
      using(connectOrStart(), async (client) => {
        const status = await client.request("agent.restart", { agent, fresh: options.fresh });
        if (status.exit) throw new Error(`${status.name} could not start: ${status.exit.reason}`);
        report(options, status, `Restarted ${status.name}.`);
      }),
    );

  for (const [verb, description] of [
    ["dock", "switch to a desktop agent, start it if need be, and dock its window"],
    ["undock", "give a desktop agent's window back; switching then raises it"],
  ] as const) {
    command
      .command(`${verb} <agent>`)
      .description(description)
      .option(...jsonFlag)
      .action((agent: string, options: JsonOption) =>
        using(connectOrStart(), async (client) => {
          const result = await client.request("action.run", { action: `agent.${verb}`, agent });
          report(options, result, result.message);
        }),
      );
  }

  command
    .command("setup <agent>")
    .description(
      "add flickmux's hooks to an agent's own configuration; shows the change and asks first",
    )
    .option("--yes", "do not ask")
    .option(...jsonFlag)
    .action(async (agent: string, options: JsonOption & { yes?: boolean }) => {
      requireThisMachine("agents setup", splitAgent(agent)?.machine);
      const { setUpAgent } = await import("../setup-agent.js");
      await setUpAgent(agent, options);
    });

  command
    .command("reset <agent>")
    .description("move an agent's isolated configDir to a backup")
    .option(...jsonFlag)
    .action((agent: string, options: JsonOption) =>
      using(connectOrStart(), async (client) => {
        const result = await client.request("agent.reset", { agent });
        report(options, result, `Its configuration is now in ${result.backup}.`);
      }),
    );
}
