import type { Command } from "commander";
import { limits } from "../../client/index.js";
import { idOf } from "../../protocol/listed-agents.js";
import { connectOrFail, using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";
import { count } from "../prompt-text.js";
import { goToAgent } from "../seats.js";

export function define(command: Command): void {
  command
    .argument("<agent>", "its id, as `flickmux status` lists it")
    .option("--scrollback [lines]", "also what has scrolled off it: so many lines, or all", count)
    .option(...jsonFlag)
    .action((named: string, options: JsonOption & { scrollback?: number | true }) =>
      using(connectOrFail(), async (client) => {
        const agent = await goToAgent(client, named);
        const wanted = options.scrollback === true ? Infinity : (options.scrollback ?? 0);
        const scrollback = Math.min(wanted, limits.scrollbackLines);
        const { data, cols, rows } = await client.request("terminal.read", { agent, scrollback });
        const text = data
          .split("\n")
          .map((line) => line.trimEnd())
          .join("\n");
        const { agents } = await client.request("state.get", {});
        const agentId = idOf(agents, agent);
        const state = agents.find(({ id }) => id === agentId)?.state;
        if (state === "stopped") console.error(`${named} is not running.`);
        report(options, { agentId, state, text, cols, rows }, text);
      }),
    );
}
