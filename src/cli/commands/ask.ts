import { randomUUID } from "node:crypto";
import type { Command } from "commander";
import { acrossRestarts, type Turn } from "../../client/index.js";
import { hasCode } from "../../protocol/errors.js";
import { oneLine } from "../../screen/sequences.js";
import { connectOrStart, using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";
import { positiveNumber, promptText, withFlag } from "../prompt-text.js";

interface Options extends JsonOption {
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
    .option(...withFlag)
    .option(...jsonFlag)
    .action(async (name: string, text: string, options: Options) => {
      const prompt = await promptText(text);
      const turnId = randomUUID();
      const result = await using(connectOrStart(), async (client) => {
        const { agent, rule } =
          name === "auto"
            ? await client.request("agent.route", { prompt })
            : { agent: name, rule: undefined };
        if (rule) console.error(oneLine(`auto: ${agent}, by ${rule}`));
        const show = progress(agent);
        const { timeout: timeoutSeconds, waitOnDialog } = options;
        const request = { agent, prompt, turnId, timeoutSeconds, waitOnDialog, with: options.with };
        let present = client;
        let hasArrived = false;
        process.once("SIGINT", () =>
          present.request("turn.withdraw", { agent, turnId }).finally(() => process.exit(130)),
        );
        const outcome = await acrossRestarts(client, async (service, again) => {
          present = service;
          await service.follow((_, event) => {
            if (event?.topic !== "turn.changed" || event.payload.id !== turnId) return;
            hasArrived = true;
            show(event.payload);
          });
          if (!again) return service.request("agent.ask", request);
          return service.request("turn.wait", { agent, turnId }).catch((error: unknown) => {
            // The last service went away before it had stored the prompt.
            if (hasCode(error, "not_found") && !hasArrived)
              return service.request("agent.ask", request);
            throw error;
          });
        });
        return { ...outcome, rule };
      });

      if (options.json || result.reply) report(options, result, result.reply ?? "");
      if (result.status === "done" && !result.message) return;
      console.error(
        oneLine(
          `${result.agentId}: ${result.status}${result.message ? `: ${result.message}` : ""}`,
        ),
      );
      if (result.status !== "done") process.exitCode = 1;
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
