import { randomUUID } from "node:crypto";
import { type Command, Option } from "commander";
import {
  type AskResult,
  acrossRestarts,
  type Client,
  type RequestOf,
  type Turn,
} from "../../client/index.js";
import { hasCode } from "../../protocol/errors.js";
import { oneLine } from "../../screen/sequences.js";
import { connectOrStart, using } from "../connection.js";
import { exitStatusFlag, type OutcomeOptions, reportOutcome } from "../outcome.js";
import { jsonFlag, report } from "../output.js";
import { positiveNumber, promptText, withFlag } from "../prompt-text.js";

interface Options extends OutcomeOptions {
  wait: boolean;
  timeout?: number;
  with?: string[];
  waitOnDialog?: boolean;
}

export function define(command: Command): void {
  command
    .argument("<agent>", "its id, or auto to pick one by the keywords in the prompt")
    .argument("<prompt>", "- reads it from stdin")
    .option(
      "--timeout <seconds>",
      "default: 600, or 90 for an agent judged by silence",
      positiveNumber,
    )
    .option("--wait-on-dialog", "let the user answer a dialog, instead of returning `blocked`")
    .addOption(
      new Option("--no-wait", "queue the prompt, and print its turn's id").conflicts("exitStatus"),
    )
    .option(...exitStatusFlag)
    .option(...withFlag)
    .option(...jsonFlag)
    .action(async (name: string, text: string, options: Options) => {
      const prompt = await promptText(text);
      await using(connectOrStart(), async (client) => {
        const { agent, rule } =
          name === "auto"
            ? await client.request("agent.route", { prompt })
            : { agent: name, rule: undefined };
        if (rule) console.error(oneLine(`auto: ${agent}, by ${rule}`));
        const { timeout: timeoutSeconds, waitOnDialog } = options;
        const request = { agent, prompt, turnId: randomUUID(), timeoutSeconds, with: options.with };
        if (options.wait) {
          const outcome = await askAcrossRestarts(client, { ...request, waitOnDialog });
          return reportOutcome(options, { ...outcome, rule });
        }
        const queued = await client.request("turn.start", request);
        if (queued.message) console.error(oneLine(`${agent}: waiting, ${queued.message}`));
        report(options, { ...queued, rule }, queued.turnId);
      });
    });
}

function askAcrossRestarts(
  client: Client,
  request: RequestOf<"agent.ask"> & { turnId: string },
): Promise<AskResult> {
  const { agent, turnId } = request;
  const show = progress(agent);
  let present = client;
  let hasArrived = false;
  process.once("SIGINT", () =>
    present.request("turn.withdraw", { agent, turnId }).finally(() => process.exit(130)),
  );
  return acrossRestarts(client, async (service, again) => {
    present = service;
    await service.follow((_, event) => {
      if (event?.topic !== "turn.changed" || event.payload.id !== turnId) return;
      hasArrived = true;
      show(event.payload);
    });
    if (!again) return service.request("agent.ask", request);
    return service.request("turn.wait", { agent, turnId }).catch((error: unknown) => {
      // The last service went away before it had stored the prompt.
      if (hasCode(error, "not_found") && !hasArrived) return service.request("agent.ask", request);
      throw error;
    });
  });
}

/** Prints each new thing about a turn once. */
function progress(agent: string): (turn: Turn) => void {
  const shown = new Set<string>();
  const once = (key: string, line: string): void => {
    if (!shown.has(key)) console.error(oneLine(line));
    shown.add(key);
  };
  return ({ status, message, steps }) => {
    if (status === "queued" && message) once(message, `${agent}: waiting, ${message}`);
    if (status === "running") once("running", `${agent}: working`);
    for (const step of steps) once(`${step.id} ${step.status}`, `  ${step.status}: ${step.title}`);
  };
}
