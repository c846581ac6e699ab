import { setTimeout as delay } from "node:timers/promises";
import type { Command } from "commander";
import { acrossRestarts, type Client, FlickmuxError } from "../../client/index.js";
import { connectOrFail, using } from "../connection.js";
import { machineOf, tellOfLink } from "../machine-text.js";
import { exitStatusFlag, type OutcomeOptions, reportOutcome } from "../outcome.js";
import { jsonFlag, report } from "../output.js";
import { positiveNumber } from "../prompt-text.js";

interface Options extends OutcomeOptions {
  timeout?: number;
  turn?: string;
}

/** The longest that the service waits at a time. */
const weekSeconds = 604_800;

export function define(command: Command): void {
  command
    .argument("<agent>", "its id, as `flickmux status` lists it")
    .option("--timeout <seconds>", "fail if it takes longer", positiveNumber)
    .option("--turn <id>", "wait for this turn of `ask --no-wait`, and print its reply")
    .option(...exitStatusFlag)
    .option(...jsonFlag)
    .action((agent: string, options: Options) => {
      if (options.exitStatus && !options.turn) command.error("error: --exit-status needs --turn");
      const wait = options.turn ? waitForTurn : waitForRest;
      return using(connectOrFail(), (client) => wait(client, agent, options));
    });
}

async function waitForRest(client: Client, agent: string, options: Options): Promise<void> {
  const { timeout = weekSeconds } = options;
  const began = performance.now();
  const status = await acrossRestarts(client, async (service) => {
    await watchLink(service, agent);
    const left = Math.min(timeout, weekSeconds) - (performance.now() - began) / 1000;
    return service.request("agent.wait", { agent, timeoutSeconds: Math.max(0, left) });
  });
  const { name, state, dialog, exit, queued } = status;
  if (state === "starting" || state === "working") {
    const error = { code: "timeout", message: `${name} is still ${state} after ${timeout} s.` };
    if (options.json) report(options, { ...status, error }, "");
    console.error(error.message);
    process.exitCode = 1;
    return;
  }
  const detail = dialog ?? exit?.reason ?? (queued > 0 && `${queued} queued, and held up`);
  if (detail && !options.json) report({}, null, `${state}: ${detail}`);
  else report(options, status, state);
}

async function waitForTurn(client: Client, agent: string, options: Options): Promise<void> {
  const { timeout = weekSeconds, turn: turnId = "" } = options;
  const late = delay(1000 * Math.min(timeout, weekSeconds), null, { ref: false }).then(() => {
    throw new FlickmuxError("timeout", `That turn has not ended after ${timeout} s.`);
  });
  const outcome = await acrossRestarts(client, (service) => {
    const ended = watchLink(service, agent).then(() =>
      service.request("turn.wait", { agent, turnId }),
    );
    return Promise.race([ended, late]);
  });
  reportOutcome(options, outcome);
}

async function watchLink(client: Client, agent: string): Promise<void> {
  const machine = machineOf(client, agent);
  if (machine) await client.follow((state) => tellOfLink(state, machine));
}
