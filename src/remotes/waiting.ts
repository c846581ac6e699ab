// The requests that last as long as a turn does. They go on over the next link, and send nothing twice.
import { randomUUID } from "node:crypto";
import { FlickmuxError, hasCode } from "../protocol/errors.js";
import type { Method, RequestOf } from "../protocol/methods.js";
import type { AskResult } from "../protocol/turns.js";
import type { Visit } from "./visit.js";

/** As for a turn here. */
export const usualSeconds = 600;

type Waiting<M extends Method> = (visit: Visit, request: RequestOf<M>) => Promise<unknown>;

/** Only a machine that is out of reach at that time is given up on. With a link, it keeps the time itself. */
export async function persist<T>(
  { remote: { machine }, gone }: Visit,
  seconds: number | null | undefined,
  work: (again: boolean) => Promise<T>,
): Promise<T> {
  const late = new AbortController();
  const timer = seconds == null ? undefined : setTimeout(() => late.abort(), seconds * 1000);
  try {
    return await machine.persist(work, AbortSignal.any([gone, late.signal]));
  } catch (error) {
    throw hasCode(error, "ABORT_ERR") ? machine.outOfReach() : error;
  } finally {
    clearTimeout(timer);
  }
}

async function ask(visit: Visit, given: RequestOf<"agent.ask">): Promise<AskResult> {
  const { machine } = visit.remote;
  const request = { ...given, turnId: given.turnId ?? randomUUID(), outlasts: true };
  const turn = { workspace: request.workspace, agent: request.agent, turnId: request.turnId };
  await machine.settled();

  // The other service cannot tell a client that has gone from a link that has.
  const withdraw = (): void => {
    machine.persist(() => machine.request("turn.withdraw", turn), machine.left).catch(() => {});
  };
  if (!given.outlasts) visit.gone.addEventListener("abort", withdraw);
  try {
    return await persist(visit, request.timeoutSeconds ?? usualSeconds, (again) => {
      if (!again) return visit.request("agent.ask", request);
      return visit.request("turn.wait", turn).catch((error: unknown) => {
        // It never arrived. If it is only late, its id is refused the second time.
        if (hasCode(error, "not_found")) return visit.request("agent.ask", request);
        throw error;
      });
    });
  } catch (error) {
    if (!hasCode(error, "unreachable")) throw error;
    if (!visit.gone.aborted && !given.outlasts) withdraw();
    const doubt = "The turn may have gone on there, and would then be in the history.";
    throw new FlickmuxError("unreachable", `${(error as Error).message} ${doubt}`);
  } finally {
    visit.gone.removeEventListener("abort", withdraw);
  }
}

function repeated<M extends Method>(method: M): Waiting<M> {
  return (visit, request) => {
    const { timeoutSeconds = method === "turn.wait" ? usualSeconds : null } = request as {
      timeoutSeconds?: number;
    };
    return persist(visit, timeoutSeconds, () => visit.request(method, request));
  };
}

export const waitings: { [M in Method]?: Waiting<M> } = {
  "agent.ask": ask,
  "agent.wait": repeated("agent.wait"),
  "turn.wait": repeated("turn.wait"),
  "task.wait": repeated("task.wait"),
  async "task.start"(visit, given) {
    await visit.remote.machine.settled();
    const request = { ...given, cardId: given.cardId ?? randomUUID() };
    return persist(visit, usualSeconds, () => visit.request("task.start", request));
  },
};
