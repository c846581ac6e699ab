// `ask a,b,c`.

import type { AskResult, Client } from "../client/index.js";
import { splitAgent } from "../protocol/addresses.js";
import { hasCode, toFailure } from "../protocol/errors.js";
import { idOf } from "../protocol/listed-agents.js";
import { oneLine } from "../screen/sequences.js";
import { type AskRequest, askAcrossRestarts } from "./asking.js";
import { judge, type OutcomeOptions, printedOutcome } from "./outcome.js";
import { columns, report } from "./output.js";
import { type Seat, seatOf } from "./seats.js";
import { sideBySide } from "./side-by-side.js";

/** The agents in a list, each once: by id, or as named if it is elsewhere. Null if it is one agent's name, commas and all. */
export async function agentsIn(
  client: Client,
  list: string,
  route: () => Promise<string>,
): Promise<string[] | null> {
  const { agents, workspace } = await client.request("state.get", {});
  const names = splitNames(list, ["auto", ...agents.flatMap(({ id, name }) => [id, name])]);
  if (names[0] === list) return null;
  const bySeat = new Map<string, string>();
  for (const given of names) {
    const wanted = given === "auto" ? await route() : given;
    const seat = await checkedSeat(client, wanted);
    const isHere = (seat.workspace ?? workspace) === workspace;
    const id = isHere ? idOf(agents, seat.agent) : seat.agent;
    bySeat.set(`${id} ${seat.workspace ?? workspace}`, isHere ? id : wanted);
  }
  if (bySeat.size === 0) throw new Error("Name the agents to ask, with commas between them.");
  return [...bySeat.values()];
}

/** The service refuses what is no one agent's id or name, and suggests one that is. */
async function checkedSeat(client: Client, agent: string): Promise<Seat> {
  try {
    if (splitAgent(agent)) return await seatOf(client, agent);
    await client.request("turn.queue", { agent });
  } catch (error) {
    // Its turn fails by itself, and the others go on.
    if (!hasCode(error, "unreachable")) throw error;
  }
  return { agent };
}

/**
 * A comma is part of a name only where the list makes no sense otherwise. An agent can rename
 * itself, and "a,b" must not then get what was meant for two others.
 */
export function splitNames(list: string, known: string[]): string[] {
  // The commas are at the odd places.
  const pieces = list.split(/([,，])/);
  const readings = new Map<number, { names: string[]; unknown: number }>();
  for (let from = pieces.length - 1; from >= 0; from -= 2) {
    for (let to = from; to < pieces.length; to += 2) {
      const name = pieces
        .slice(from, to + 1)
        .join("")
        .trim();
      const isKnown = name === "" || known.includes(name);
      if (!isKnown && to > from) continue;
      const rest = readings.get(to + 2) ?? { names: [], unknown: 0 };
      const unknown = rest.unknown + (isKnown ? 0 : 1);
      if (unknown < (readings.get(from)?.unknown ?? Infinity))
        readings.set(from, { names: [name, ...rest.names], unknown });
    }
  }
  return readings.get(0)?.names.filter(Boolean) ?? [];
}

export async function askSeveral(
  client: Client,
  requests: AskRequest[],
  options: OutcomeOptions,
): Promise<void> {
  const askings = requests.map((request) =>
    askAcrossRestarts(client, request, `${request.agent}: `),
  );
  const ended: AskResult[] = [];
  let isGivenUp = false;
  process.once("SIGINT", () => {
    isGivenUp = true;
    // What has been answered is not lost for the sake of the slowest.
    const results = ended.filter(Boolean);
    if (results.length > 0) print(results, options);
    void Promise.all(askings.map(({ withdraw }) => withdraw())).then(() => process.exit(130));
  });
  const outcomes = askings.map(async ({ outcome }, at) => {
    const result = await outcome;
    ended[at] = result;
    if (result.status === "done") console.error(`${result.agentId}: done`);
    return result;
  });
  const results = await settle(requests, outcomes);
  if (isGivenUp) return;
  print(results, options);
  process.exitCode = results.map((result) => judge(options, result)).find(Boolean) ?? 0;
}

export async function queueSeveral(
  client: Client,
  requests: AskRequest[],
  options: OutcomeOptions,
): Promise<void> {
  const results = await settle(
    requests,
    requests.map((request) => client.request("turn.start", request)),
  );
  const isLost = ({ status }: { status: string }): boolean => status === "failed";
  for (const result of results) {
    const how = isLost(result) ? "failed:" : "waiting,";
    if (result.message) console.error(oneLine(`${result.agentId}: ${how} ${result.message}`));
  }
  const queued = results.filter((result) => !isLost(result));
  report(options, results, columns(queued.map(({ agentId, turnId }) => [agentId, turnId])));
  if (queued.length < results.length) process.exitCode = 1;
}

/** A request that is refused counts as a failed turn, unless all are refused alike. */
async function settle<T>(
  requests: AskRequest[],
  answers: Promise<T>[],
): Promise<(T | AskResult)[]> {
  const settled = await Promise.allSettled(answers);
  const errors = settled.flatMap((one) => (one.status === "rejected" ? [one.reason] : []));
  const causes = new Set(errors.map((error) => toFailure(error).message));
  if (errors.length === settled.length && causes.size === 1) throw errors[0];
  return Promise.all(
    requests.map(({ agent: agentId, turnId }, at) =>
      (answers[at] as Promise<T>).catch((error: unknown): AskResult => {
        const { message } = toFailure(error);
        return { status: "failed", reply: null, evidence: null, message, agentId, turnId };
      }),
    ),
  );
}

function print(results: AskResult[], options: OutcomeOptions): void {
  const sections = results.map(({ agentId, status, reply, message, exitCode }) => ({
    heading: agentId + (status !== "done" ? ` (${status})` : exitCode ? ` (exit ${exitCode})` : ""),
    text: reply || (status === "done" ? "" : (message ?? "")),
  }));
  const { isTTY, columns: cols } = process.stdout;
  const printed = results.map((result) => printedOutcome(options, result));
  report(options, printed, options.json ? "" : sideBySide(sections, isTTY ? cols : 0));
}
