import { rmSync } from "node:fs";
import type { Command } from "commander";
import { FlickmuxError } from "../../client/index.js";
import { resolvePaths } from "../../platform/paths.js";
import { askToEnd, signal, untilEnded } from "../../platform/processes.js";
import { findService } from "../../platform/service-process.js";
import { hasCode } from "../../protocol/errors.js";
import { mayAsk } from "../confirm.js";
import { findClient, notAnswering, within } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";
import { positiveNumber } from "../prompt-text.js";
import { mayEndTurns } from "../running-turns.js";

const killWaitMs = 5000;

const outcomes = {
  absent: { value: { stopped: false }, text: "flickmux was not running." },
  stopped: { value: { stopped: true }, text: "flickmux has stopped." },
  declined: { value: { stopped: false }, text: "flickmux keeps running." },
  orphans: {
    value: { stopped: true },
    text: "The service had crashed. The agents that it left have been ended.",
  },
  killed: {
    value: { stopped: true, killed: true },
    text: "flickmux did not stop, and was killed.",
  },
};
type Outcome = keyof typeof outcomes;

export function define(command: Command): void {
  command
    .option("--force", "end a service that does not answer, and kill it if it does not stop")
    .option("--yes", "do not ask, though turns are running")
    .option("--timeout <seconds>", "how long it gets to stop", positiveNumber, 10)
    .option(...jsonFlag)
    .action(async (options: JsonOption & { force?: boolean; yes?: boolean; timeout: number }) => {
      const waitMs = options.timeout * 1000;
      const asks = mayAsk(options);
      let outcome = await (options.force ? stopBySignal(waitMs) : stopByRequest(waitMs, asks));
      if (outcome === "declined") process.exitCode = 1;
      else if ((await endWhatIsLeft()) && outcome === "absent") outcome = "orphans";
      const { value, text } = outcomes[outcome];
      report(options, value, text);
    });
}

/** A service that was killed leaves its agents running, and its clients waiting for the next. */
async function endWhatIsLeft(): Promise<boolean> {
  const paths = resolvePaths();
  if (await findService(paths)) return false;
  rmSync(paths.connectionFile, { force: true });
  const { endHost } = await import("../../host/reach.js");
  return endHost(paths);
}

async function stopByRequest(waitMs: number, asks: boolean): Promise<Outcome> {
  const client = await findClient();
  if (!client) return "absent";
  if (asks && !(await mayEndTurns(client))) {
    client.close();
    return "declined";
  }
  const { pid } = client.connection;
  const giveUpAt = performance.now() + waitMs;
  let isHeard = true;
  const asked = client.request("service.stop", {}).catch((error: unknown) => {
    if (!hasCode(error, "not_running")) throw error;
    isHeard = false;
  });
  const closed = await within(
    waitMs,
    asked.then(() => client.closed),
  ).finally(() => client.close());
  // Someone else has asked first, or it has been replaced and the next one must be asked.
  if (!isHeard && (await stopByRequest(waitMs, false)) === "stopped") return "stopped";
  // libsql keeps the database open until the process ends, on Windows a second or more later.
  if (closed && (await untilEnded(pid, giveUpAt - performance.now()))) return "stopped";
  throw new FlickmuxError(
    "already_running",
    `flickmux (pid ${pid}) was asked to stop, and is still running after ${waitMs / 1000} s. To end it: flickmux stop --force`,
  );
}

async function stopBySignal(waitMs: number): Promise<Outcome> {
  const paths = resolvePaths();
  const service = await findService(paths);
  if (!service) return "absent";
  const { pid } = service;
  if (!pid) throw notAnswering(service);
  askToEnd(pid);
  if (await untilEnded(pid, waitMs)) return "stopped";
  // Without this file, its heir knows the kill from a crash.
  rmSync(paths.connectionFile, { force: true });
  signal(pid, "SIGKILL");
  if (await untilEnded(pid, killWaitMs)) {
    const heir = (await findService(paths))?.pid;
    if (heir) await untilEnded(heir, killWaitMs);
    return "killed";
  }
  throw new FlickmuxError(
    "already_running",
    `flickmux (pid ${pid}) cannot be killed. It may be another user's, or waiting for a disk.`,
  );
}
