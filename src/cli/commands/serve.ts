import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { type Command, Option } from "commander";
import { assertBuilt } from "../../platform/installation.js";
import { keepLog } from "../../platform/log.js";
import { resolvePaths } from "../../platform/paths.js";
import { toFailure } from "../../protocol/errors.js";
import type { ServiceOptions } from "../../service/service.js";
import type { StartReport } from "../connection.js";
import { describeMouseHook } from "../output.js";

/** A service that has crashed this often within a minute waits a while before it starts again. */
const hastyCrashes = 10;
const pauseMs = 5000;

export function define(command: Command): void {
  command
    .addOption(new Option("--background", "it has no supervisor").hideHelp())
    .addOption(new Option("--after <times>", "when the last ones were ready").hideHelp())
    .action(async ({ background, after }: { background?: boolean; after?: string }) => {
      // One that follows another has agents to take over, whatever else it lacks.
      if (after === undefined) assertBuilt();
      const times = (after ?? "").split(",").map(Number);
      const earlierStarts = times.filter((time) => Math.abs(Date.now() - time) < 60_000);
      if (earlierStarts.length >= hastyCrashes) await delay(pauseMs);
      // `stop` takes the file away, also from a service that it has to kill.
      if (after !== undefined && !existsSync(resolvePaths().connectionFile)) return;
      if (after) console.error("The service has crashed, and is being started again.");
      await serve(process.env, background ? { earlierStarts } : null);
    });
}

/** `starter` is the environment of the terminal that runs it. At login there is none. */
export async function serve(
  starter: NodeJS.ProcessEnv | null = null,
  background: ServiceOptions["background"] = null,
): Promise<void> {
  // The folder that the last service was started in may be gone.
  if (!statSync(".", { throwIfNoEntry: false })?.nlink) process.chdir(homedir());
  // Left to grow, the young generation keeps 8 MiB or more that a service at rest has no use for.
  setFlagsFromString("--semi-space-growth-factor=1");
  const paths = resolvePaths();
  keepLog(paths.logFile);
  const shutdown = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => shutdown.abort());
  // Only now: after a restart there are agents already, which a signal has to end.
  const { runService } = await import("../../service/service.js");

  try {
    await runService({
      paths,
      starter,
      background,
      shutdown,
      onInput: (status) => console.error(describeMouseHook(status)),
      onReady: () => {
        console.error(`flickmux is ready (pid ${process.pid}). Endpoints: ${paths.connectionFile}`);
        tellStarter({ failure: null });
      },
    });
  } catch (error) {
    tellStarter({ failure: toFailure(error) });
    throw error;
  }
}

function tellStarter(report: StartReport): void {
  // With a callback, a starter that has already gone is not an error.
  process.send?.(report, undefined, undefined, () => {});
}
