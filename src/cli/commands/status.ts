import type { Command } from "commander";
import type { State } from "../../client/index.js";
import { counted } from "../../protocol/words.js";
import { oneLine } from "../../screen/sequences.js";
import { describeQueue } from "../attention-text.js";
import { connectOrFail, using } from "../connection.js";
import { describeUnlinked, withReach } from "../machine-text.js";
import { columns, describeMouseHook, type JsonOption, jsonFlag, report } from "../output.js";

export function define(command: Command): void {
  command
    .option("--all", "every workspace, and the agents that need you")
    .option(...jsonFlag)
    .action((options: JsonOption & { all?: boolean }) =>
      using(connectOrFail(), async (client) => {
        const { pid } = client.connection;
        if (!options.all) {
          const state = await client.request("state.get", {});
          return report(
            options,
            { pid, ...state },
            [...header(pid, state), ...own(state)].join("\n"),
          );
        }
        // Looking at all of them is no reason to open one for this folder.
        const [state, all] = await Promise.all([
          client.request("state.get", { workspace: null }),
          client.request("workspace.list", {}),
        ]);
        const parts = [
          header(pid, state).join("\n"),
          describeQueue(all.attention ?? []),
          ...all.workspaces.map((one) => `${withReach(all, one.folder)}\n${agentTable(one)}`),
        ];
        report(options, { pid, ...state, ...all }, parts.join("\n\n"));
      }),
    );
}

export function describeConfigProblem(problem: string): string {
  return `Still on the last good configuration:\n${problem}`;
}

function header(pid: number, state: State): string[] {
  const { input, configProblems, storageProblem } = state;
  return [
    `flickmux is running (pid ${pid}).`,
    describeMouseHook(input),
    ...input.lacks.map(({ message }) => `  ${message}`),
    ...(storageProblem ? [storageProblem] : []),
    ...configProblems.map(describeConfigProblem),
    ...describeUnlinked(state),
  ];
}

function own(state: State): string[] {
  const lastWords = state.agents
    .filter(({ exit }) => exit?.lastOutput)
    .map(({ id, exit }) => `\nLast output of ${id}:\n${exit?.lastOutput.replace(/^/gm, "  ")}`);
  const away = state.attention?.filter(({ workspace }) => workspace !== state.workspace) ?? [];
  const hint = `\n${counted(away.length, "agent")} waiting in other workspaces. See: flickmux status --all`;
  return [
    `Workspace: ${withReach(state, state.workspace)}\n`,
    agentTable(state),
    ...lastWords,
    ...(away.length > 0 ? [hint] : []),
  ];
}

function agentTable({ agents, activeAgent }: Pick<State, "agents" | "activeAgent">): string {
  const rows = agents.map(({ id, name, state, exit, dialog, pid, definitionId, ...more }) => [
    id === activeAgent ? "*" : "",
    definitionId && name !== id ? `${id} (${name})` : id,
    state,
    oneLine(exit?.reason ?? dialog ?? (pid ? `pid ${pid}` : "")),
    more.worktree?.branch ?? "",
    more.sandbox === "missing"
      ? "NOT sandboxed until it restarts"
      : more.sandbox
        ? "sandboxed"
        : "",
  ]);
  return columns(rows);
}
