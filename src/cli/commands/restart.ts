import type { Command } from "commander";
import { type Client, FlickmuxError, reconnect } from "../../client/index.js";
import { assertBuilt, cliFile, manifest } from "../../platform/installation.js";
import { resolvePaths } from "../../platform/paths.js";
import { untilEnded } from "../../platform/processes.js";
import { hasCode } from "../../protocol/errors.js";
import { oneLine } from "../../screen/sequences.js";
import { confirm, mayAsk } from "../confirm.js";
import { connectOrStart, findClient, using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

const stopMs = 10_000;

export function define(command: Command): void {
  command.option(...jsonFlag).action(async (options: JsonOption) => {
    assertBuilt();
    const old = await findClient();
    const { client, text } = old
      ? await using(Promise.resolve(old), () => replace(old, mayAsk(options)))
      : { client: await connectOrStart(), text: "flickmux was not running, and has been started" };
    const { pid, version } = client.connection;
    client.close();
    report(options, { pid, version }, `${text} (pid ${pid}).`);
  });
}

async function replace(old: Client, asks: boolean): Promise<{ client: Client; text: string }> {
  const { host } = await old.request("service.get", {}).catch(() => ({ host: null }));
  try {
    await old.request("service.restart", { node: process.execPath, script: cliFile });
  } catch (error) {
    if (hasCode(error, "unknown_method")) return replaceHostless(old, asks);
    // Someone else has asked first.
    if (!hasCode(error, "not_running")) throw error;
  }
  await old.closed;
  const client = await reconnect();
  if (!client) {
    const { logFile } = resolvePaths();
    throw new FlickmuxError("not_running", `The new service is not running. See ${logFile}.`);
  }
  const next = await client.request("service.get", {}).catch(() => ({ host }));
  const text =
    host && next.host?.pid !== host.pid
      ? "could not take over the agents, as its log says, so they start again when shown"
      : "has taken over the agents";
  return { client, text: `flickmux ${manifest.version} ${text}` };
}

/** A service from before there was a host holds its agents itself, so they end with it. */
async function replaceHostless(
  old: Client,
  asks: boolean,
): Promise<{ client: Client; text: string }> {
  const { workspaces } = await old.request("workspace.list", {});
  const running = workspaces.flatMap(({ agents }) => agents).filter(({ pid }) => pid !== null);
  const busy = running.filter(({ state }) => state === "working" || state === "blocked");
  const namesOf = (agents: typeof running): string => agents.map(({ name }) => name).join(", ");
  const tooOld = "The running service is too old to hand over its agents";
  if (process.env.FLICKMUX_CONNECTION === resolvePaths().connectionFile)
    throw new FlickmuxError("refused", `${tooOld}, and this terminal is one. Use another.`);
  if (busy.length > 0) {
    const advice = "Try again later, or end them: flickmux stop";
    throw new FlickmuxError(
      "refused",
      `${tooOld}, and these are in a turn: ${namesOf(busy)}. ${advice}`,
    );
  }
  if (asks && running.length > 0) {
    console.log(
      oneLine(`${tooOld}, so these end, with all that runs in them: ${namesOf(running)}.`),
    );
    if (!(await confirm("Restart all the same?")))
      throw new FlickmuxError("refused", "Nothing was restarted.");
  }
  await old.request("service.stop", {});
  await untilEnded(old.connection.pid, stopMs);
  const text = "The old service could not hand over its agents, so they start again when shown";
  return { client: await connectOrStart(), text };
}
