// Runs an engine's client: launch.js LAUNCH ENGINE ARGUMENT...
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { toFailure } from "../../protocol/errors.js";
import { startKeeper, watchGuards } from "./keeper.js";
import { type Launch, relayTo } from "./relays.js";

/** What an engine exits with when it, and not the program, has failed. */
const ownFailure = 125;

function fail(message: string): never {
  writeSync(process.stderr.fd, `\r\nflickmux: ${message}\r\n`);
  process.exit(ownFailure);
}

async function run([settings = "", engine = "", ...words]: string[]): Promise<number> {
  const launch: Launch = JSON.parse(settings);
  const { folder, relays, guarded } = launch;
  const keeper = await startKeeper(launch, engine);
  if (relays.length > 0) mkdirSync(folder, { mode: 0o700 });
  for (const [index, { host, port }] of relays.entries()) {
    await once(relayTo({ host, port }).listen(join(folder, `${index}`)), "listening");
  }

  const client = spawn(engine, words, { stdio: "inherit" });
  const watching = new AbortController();
  watchGuards(guarded, watching.signal, (path) => {
    client.kill("SIGKILL");
    fail(`${path} was replaced from outside, which ends its protection. Start it again.`);
  });
  // These come to the client as well, which passes them in.
  for (const signal of ["SIGHUP", "SIGINT", "SIGQUIT"]) process.on(signal, () => {});
  const [code, signal] = (await once(client, "exit")) as [number, null] | [null, NodeJS.Signals];
  watching.abort();
  if (signal) return 128 + constants.signals[signal];
  await keeper.dismiss();
  return code;
}

process.exit(
  await run(process.argv.slice(2)).catch((error) =>
    fail(`its container cannot start: ${toFailure(error).message}`),
  ),
);
