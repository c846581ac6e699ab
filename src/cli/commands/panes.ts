import type { Command } from "commander";
import { type Client, limits } from "../../client/index.js";
import { connectOrStart, using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";
import { besideIn, goToAgent } from "../seats.js";

export function define(command: Command): void {
  command
    .argument("[agent...]", "two or three, from the left; one ends it, and none shows how it is")
    .option(...jsonFlag)
    .action((agents: string[], options: JsonOption) => {
      if (agents.length > limits.panes)
        command.error(`error: at most ${limits.panes} agents fit side by side`);
      return using(connectOrStart(), async (client) => {
        if (agents.length > 0) await setPanes(client, agents);
        const { panes = [], activeAgent } = await client.request("state.get", {});
        report(
          options,
          { panes, activeAgent },
          panes.join(" | ") || `One pane, with ${activeAgent}.`,
        );
      });
    });
}

/** The first says which workspace it is, so the others need no `@MACHINE`. */
async function setPanes(client: Client, [first = "", ...others]: string[]): Promise<void> {
  const agents = [await goToAgent(client, first)];
  for (const named of others) agents.push(await besideIn(client, named));
  await client.request("panes.set", { agents });
}
