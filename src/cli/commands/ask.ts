import { randomUUID } from "node:crypto";
import { type Command, Option } from "commander";
import type { Client } from "../../client/index.js";
import { oneLine } from "../../screen/sequences.js";
import { type AskRequest, askAcrossRestarts } from "../asking.js";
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
    .argument(
      "<agent>",
      "its id, several with commas between, or auto to pick one by the prompt's keywords and length",
    )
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
    .allowExcessArguments()
    .action(async (_agent: string, _prompt: string, options: Options) => {
      const [name, text] = namesAndPrompt(command);
      const prompt = await promptText(text);
      await using(connectOrStart(), (client) => ask(client, name, prompt, options));
    });
}

/** The shell splits `a, b, c` into several words. */
function namesAndPrompt(command: Command): [string, string] {
  const { args } = command;
  const names = args.slice(0, -1);
  const isList = names.every(
    (word, at) => at === 0 || /^[,，]/.test(word) || /[,，]$/.test(names[at - 1] ?? ""),
  );
  if (!isList)
    command.error(
      `error: too many arguments for 'ask'. Expected 2 arguments but got ${args.length}.`,
    );
  return [names.join(" "), args.at(-1) ?? ""];
}

async function ask(client: Client, name: string, prompt: string, options: Options): Promise<void> {
  let rule: string | undefined;
  const route = async (): Promise<string> => {
    const chosen = await client.request("agent.route", { prompt });
    ({ rule } = chosen);
    console.error(oneLine(`auto: ${chosen.agent}, by ${rule}`));
    return chosen.agent;
  };
  const { timeout: timeoutSeconds, waitOnDialog } = options;
  const requestFor = (agent: string): AskRequest => ({
    agent,
    prompt,
    turnId: randomUUID(),
    timeoutSeconds,
    with: options.with,
    waitOnDialog,
  });

  if (/[,，]/.test(name)) {
    const { agentsIn, askSeveral, queueSeveral } = await import("../ask-several.js");
    const requests = (await agentsIn(client, name, route))?.map(requestFor);
    if (requests) return (options.wait ? askSeveral : queueSeveral)(client, requests, options);
  }
  const request = requestFor(name === "auto" ? await route() : name);
  if (options.wait) {
    const { outcome, withdraw } = askAcrossRestarts(client, request);
    process.once("SIGINT", () => withdraw().then(() => process.exit(130)));
    return reportOutcome(options, { ...(await outcome), rule });
  }
  const queued = await client.request("turn.start", request);
  if (queued.message) console.error(oneLine(`${request.agent}: waiting, ${queued.message}`));
  report(options, { ...queued, rule }, queued.turnId);
}
