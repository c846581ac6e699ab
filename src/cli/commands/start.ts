import type { Command } from "commander";
import { displayOffer } from "../../platform/display.js";
import { connectOrStart, using } from "../connection.js";
import { describeMouseHook, type JsonOption, jsonFlag, report } from "../output.js";
import { describeConfigProblem } from "./status.js";

export function define(command: Command): void {
  command.option(...jsonFlag).action((options: JsonOption) =>
    using(connectOrStart(), async (client) => {
      const input = await client.request("display.offer", displayOffer("login"));
      const { pid } = client.connection;
      const { configProblems } = await client.request("state.get", {});
      const lines = [
        `flickmux is running (pid ${pid}).`,
        describeMouseHook(input),
        ...configProblems.map(describeConfigProblem),
      ];
      report(options, { pid, input, configProblems }, lines.join("\n"));
    }),
  );
}
