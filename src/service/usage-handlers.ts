import { pace } from "../platform/slices.js";
import { FlickmuxError, hasCode } from "../protocol/errors.js";
import type { usageMethods } from "../protocol/methods/usage.js";
import type { ParsedRequestOf, ResponseOf } from "../protocol/methods.js";
import type { UsageReport } from "../protocol/usage.js";
import { Tally } from "../usage/tally.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";

const turnsPerSlice = 25;

export function usageHandlers({
  meter,
  ledger,
  workspaces,
  history,
  cards,
  config,
  remotes,
}: Parts): Handlers<keyof typeof usageMethods> {
  function findTurn(id: string): string {
    const found = ledger.find("turn", id);
    if (found || history.isTaken(id)) return found ?? id;
    throw new FlickmuxError("not_found", `No turn has the id "${id}".`);
  }

  /** One that has been closed or removed still has its usage. */
  function findAgent(name: string, workspace: string | null | undefined): string {
    return ledger.hasAgent(name) ? name : workspaces.find(workspace).agent(name).id;
  }

  const findTask = (id: string): string => ledger.find("task", id) ?? cards.findTask(id);

  async function ownReport({
    workspace,
    all,
    agent,
    task,
    turn,
    since,
    until,
    timeZone,
  }: ParsedRequestOf<"usage.get">): Promise<UsageReport> {
    const [{ reportOn }] = await Promise.all([import("../usage/report.js"), meter.settled()]);
    const turns = ledger.turns({
      workspace: all || task || turn ? null : workspaces.find(workspace).folder,
      agentId: agent ? findAgent(agent, workspace) : null,
      taskId: task ? findTask(task) : null,
      turnId: turn ? findTurn(turn) : null,
      since: since ?? 0,
      until: until ?? Number.MAX_SAFE_INTEGER,
    });
    return reportOn(turns, {
      prices: config.agentsFile.prices,
      timeZone: timeZone ?? undefined,
      titleOf: (taskId) => cards.titleOf(taskId),
    });
  }

  return {
    "usage.get": async (request) => {
      const { all, alone, agent, task, turn, since, until, timeZone } = request;
      const directory = remotes.loaded?.directory;
      if (!directory || alone || agent || turn || !(all || task)) return ownReport(request);
      const { FarUsage } = await import("../remotes/usage.js");
      const far = new FarUsage(directory, cards);
      const filter = { since, until, timeZone };
      if (!task) return far.everywhere(ownReport(request), { ...filter, all });
      try {
        const taskId = findTask(task);
        return await far.ofTask(ownReport(request), taskId, filter);
      } catch (error) {
        const report =
          hasCode(error, "not_found") && (await far.ofTaskElsewhere({ ...filter, task }));
        return report || Promise.reject(error);
      }
    },

    "usage.list": async (request) => {
      await meter.settled();
      const spend = pace(turnsPerSlice);
      const turns: ResponseOf<"usage.list">["turns"] = [];
      for (const turnId of request.turns) {
        const turn = ledger.turn(turnId);
        if (turn) turns.push({ turnId, usage: Tally.of([turn], config.agentsFile.prices) });
        await spend(1);
      }
      return { turns };
    },
  };
}
