import type { Command } from "commander";
import { type Client, FlickmuxError, reconnect } from "../../client/index.js";
import { cliFile, manifest } from "../../platform/installation.js";
import { resolvePaths } from "../../platform/paths.js";
import { untilEnded } from "../../platform/processes.js";
import { hasCode } from "../../protocol/errors.js";
import { connectOrStart, findClient, using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

const stopMs = 10_000;

export function define(command: Command): void {
  command.option(...jsonFlag).action(async (options: JsonOption) => {
    const old = await findClient();
    const { client, text } = old
      ? await using(Promise.resolve(old), replace)
      : { client: await connectOrStart(), text: "flickmux was not running, and has been started" };
    const { pid, version } = client.connection;
    client.close();
    report(options, { pid, version }, `${text} (pid ${pid}).`);
  });
}

async function replace(old: Client): Promise<{ client: Client; text: string }> {
  try {
    await old.request("service.restart", { node: process.execPath, script: cliFile });
  } catch (error) {
    if (hasCode(error, "unknown_method")) return replaceHostless(old);
    // Someone else has asked first.
    if (!hasCode(error, "not_running")) throw error;
  }
  await old.closed;
  const client = await reconnect();
  if (client) return { client, text: `flickmux ${manifest.version} has taken over the agents` };
  throw new FlickmuxError(
    "not_running",
    `The new service did not start; see ${resolvePaths().logFile}. The agents wait 10 minutes for one: flickmux start`,
  );
}

/** A service from before there was a host holds its agents itself, so they end with it. */
async function replaceHostless(old: Client): Promise<{ client: Client; text: string }> {
  const { workspaces } = await old.request("workspace.list", {});
  const busy = workspaces
    .flatMap(({ agents }) => agents)
    .filter(({ state }) => state === "working" || state === "blocked");
  if (busy.length > 0) {
    throw new FlickmuxError(
      "refused",
      `The running service is too old to hand over its agents, and these are in a turn: ${busy.map(({ name }) => name).join(", ")}. Try again later, or end them: flickmux stop`,
    );
  }
  await old.request("service.stop", {});
  await untilEnded(old.connection.pid, stopMs);
  const text = "The old service could not hand over its agents, so they start again when shown";
  return { client: await connectOrStart(), text };
}
