import { setTimeout as delay } from "node:timers/promises";
import { type Command, Option } from "commander";
import { connect, type State } from "../../client/index.js";
import { hasCode } from "../../protocol/errors.js";
import { outOfReach } from "../../protocol/reach.js";
import {
  type BarFormat,
  barFormats,
  barLine,
  describeQueue,
  notInQueue,
} from "../attention-text.js";
import { connectOrFail, using } from "../connection.js";
import { describeUnlinked } from "../machine-text.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

/** A bar may start before the service does, and outlasts it. */
const retryMs = 1000;

export function define(command: Command): void {
  command
    .command("list", { isDefault: true })
    .description("list the agents that need you, in every workspace")
    .option(...jsonFlag)
    .action((options: JsonOption) =>
      using(connectOrFail(), async (client) => {
        const { attention = [], remotes } = await client.request("workspace.list", {});
        const lines = [
          describeQueue(attention),
          ...describeUnlinked({ remotes: outOfReach({ remotes }) }, notInQueue),
        ];
        report(options, { attention, remotes }, lines.join("\n"));
      }),
    );

  command
    .command("go")
    .description("bring up the first of them")
    .option(...jsonFlag)
    .action((options: JsonOption) =>
      using(connectOrFail(), async (client) => {
        const action = { action: "agent.attention", workspace: null } as const;
        const result = await client.request("action.run", action);
        report(options, result, result.message);
      }),
    );

  command
    .command("line")
    .description("print a line for a status bar, which is empty while nobody waits")
    .option("--follow", "print another whenever it changes")
    .addOption(new Option("--format <bar>", "whose markup").choices(barFormats).default("plain"))
    .action(async ({ follow, format }: { follow?: boolean; format: BarFormat }) => {
      let last: string | undefined;
      const show = ({
        attention = [],
        remotes,
      }: Pick<State, "attention" | "remotes"> = {}): void => {
        const line = barLine(attention, format, { remotes });
        if (line !== last) console.log(line);
        last = line;
      };
      for (;;) {
        await using(connect(), async (client) => {
          if (!follow) return show(await client.request("workspace.list", {}));
          await client.follow(show);
          await client.gone();
        }).catch((error: unknown) =>
          hasCode(error, "not_running") ? show() : Promise.reject(error),
        );
        if (!follow) return;
        await delay(retryMs);
      }
    });
}
