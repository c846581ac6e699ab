// One prompt to one agent, as `ask` sends it.
import {
  type AskResult,
  acrossRestarts,
  type Client,
  type RequestOf,
  type Turn,
} from "../client/index.js";
import { hasCode } from "../protocol/errors.js";
import { oneLine } from "../screen/sequences.js";
import { machineOf, tellOfLink } from "./machine-text.js";

export type AskRequest = RequestOf<"agent.ask"> & { turnId: string };

export interface Asking {
  outcome: Promise<AskResult>;
  /** For a command that is about to exit: takes the prompt back unless it is running. It never rejects. */
  withdraw(): Promise<unknown>;
}

/** Progress goes to stderr, with `stepLabel` before each step. */
export function askAcrossRestarts(client: Client, request: AskRequest, stepLabel = ""): Asking {
  const { agent, turnId } = request;
  const show = progress(agent, stepLabel);
  let present = client;
  let hasArrived = false;
  let isWithdrawn = false;
  const outcome = acrossRestarts(client, async (service, again) => {
    present = service;
    await service.follow((state, event) => {
      tellOfLink(state, machineOf(service, agent));
      if (event?.topic !== "turn.changed" || event.payload.id !== turnId) return;
      hasArrived = true;
      show(event.payload);
    });
    const send = (): Promise<AskResult> =>
      isWithdrawn ? new Promise(() => {}) : service.request("agent.ask", request);
    if (!again) return send();
    return service.request("turn.wait", { agent, turnId }).catch((error: unknown) => {
      // The last service went away before it had stored the prompt.
      if (hasCode(error, "not_found") && !hasArrived) return send();
      throw error;
    });
  });
  const withdraw = (): Promise<unknown> => {
    isWithdrawn = true;
    return present.request("turn.withdraw", { agent, turnId }).catch(() => {});
  };
  return { outcome, withdraw };
}

/** Prints each new thing about a turn once. */
function progress(agent: string, stepLabel: string): (turn: Turn) => void {
  const shown = new Set<string>();
  const once = (key: string, line: string): void => {
    if (!shown.has(key)) console.error(oneLine(line));
    shown.add(key);
  };
  return ({ status, message, steps }) => {
    if (status === "queued" && message) once(message, `${agent}: waiting, ${message}`);
    if (status === "running") once("running", `${agent}: working`);
    for (const step of steps)
      once(`${step.id} ${step.status}`, `  ${stepLabel}${step.status}: ${step.title}`);
  };
}
