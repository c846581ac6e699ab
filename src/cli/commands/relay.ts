import { randomUUID } from "node:crypto";
import type { Command } from "commander";
import { limits } from "../../client/index.js";
import { type BudgetOptions, budgetOf, withBudgetFlags } from "../budget.js";
import { connectOrStart, using } from "../connection.js";
import { type JsonOption, jsonFlag } from "../output.js";
import { count, positiveNumber, promptText, repeated, withFlag } from "../prompt-text.js";
import { seeThrough } from "../task-text.js";

interface Options extends JsonOption, BudgetOptions {
  via: string;
  instruct?: string[];
  rounds: number;
  maxTurns?: number;
  timeout?: number;
  with?: string[];
}

export function define(command: Command): void {
  command
    .argument("<prompt>", "- reads it from stdin")
    .requiredOption("--via <agents>", "the agents in order, as in codex,claude")
    .option(
      "--instruct <hop=text>",
      "put text before what a hop gets; a hop is an agent or a number",
      repeated,
    )
    .option("--rounds <count>", "repeat the chain", count, 1)
    .option("--max-turns <count>", "stop after this many turns (default: 5)", count);
  withBudgetFlags(command)
    .option("--timeout <seconds>", "for each hop (default: 3600)", positiveNumber)
    .option(...withFlag)
    .option(...jsonFlag)
    .action(async (text: string, options: Options) => {
      const round = hopsOf(options);
      const hops = Array.from(
        { length: Math.min(options.rounds, limits.hops) },
        () => round,
      ).flat();
      const [first = { agent: "" }, ...rest] = hops;
      const order = {
        prompt: await promptText(text),
        with: options.with,
        maxTurns: options.maxTurns,
        budget: budgetOf(options),
        timeoutSeconds: options.timeout,
        waits: true,
        cardId: randomUUID(),
      };
      await using(connectOrStart(), (client) =>
        seeThrough(
          client,
          (service) => service.request("task.start", { ...order, hops: [first, ...rest] }),
          options,
        ),
      );
    });
}

function hopsOf({ via, instruct = [] }: Options): { agent: string; instruction?: string }[] {
  const hops: { agent: string; instruction?: string }[] = via
    .split(/[,，]/)
    .map((agent) => ({ agent: agent.trim() }));
  for (const option of instruct) {
    const [name, instruction] = option.split(/=(.*)/s);
    const named = hops.filter(({ agent }, index) => agent === name || String(index + 1) === name);
    if (!instruction || named.length === 0) {
      throw new Error(
        `--instruct takes a hop of --via and its text, as in "${hops.at(-1)?.agent}=Review this".`,
      );
    }
    for (const hop of named) hop.instruction = instruction;
  }
  return hops;
}
