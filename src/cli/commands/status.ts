import type { Command } from "commander";
import type { State } from "../../client/index.js";
import { connectOrFail, using } from "../connection.js";
import { columns, describeMouseHook, type JsonOption, jsonFlag, report } from "../output.js";

export function define(command: Command): void {
  command.option(...jsonFlag).action((options: JsonOption) =>
    using(connectOrFail(), async (client) => {
      const state = await client.request("state.get", {});
      const { pid } = client.connection;
      report(options, { pid, ...state }, describe(pid, state));
    }),
  );
}

export function describeConfigProblem(problem: string): string {
  return `Still on the last good configuration:\n${problem}`;
}

function describe(
  pid: number,
  { workspace, input, agents, activeAgent, configProblems, storageProblem }: State,
): string {
  const table = agents.map((agent) => [
    agent.id === activeAgent ? "*" : "",
    agent.id,
    agent.state,
    agent.exit?.reason ?? agent.dialog ?? (agent.pid ? `pid ${agent.pid}` : ""),
  ]);
  const lastWords = agents
    .filter(({ exit }) => exit?.lastOutput)
    .map(({ id, exit }) => `\nLast output of ${id}:\n${exit?.lastOutput.replace(/^/gm, "  ")}`);
  return [
    `flickmux is running (pid ${pid}).`,
    describeMouseHook(input),
    ...input.lacks.map(({ message }) => `  ${message}`),
    ...(storageProblem ? [storageProblem] : []),
    ...configProblems.map(describeConfigProblem),
    `Workspace: ${workspace}\n`,
    columns(table),
    ...lastWords,
  ].join("\n");
}
