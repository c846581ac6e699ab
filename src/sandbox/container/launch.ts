// Runs an engine's client: launch.js LAUNCH ENGINE ARGUMENT... A container is no child of its
// client, and would outlive it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import type { Socket } from "node:net";
import { constants } from "node:os";
import { join } from "node:path";
import { markName } from "../../platform/strays.js";
import { type Launch, relayTo } from "./relays.js";

/**
 * Removes the container once this process has gone. It leaves both its session and its parent, so
 * that what ends this family spares it. A client that was killed may have been half way through
 * creating the container, hence the second try.
 */
const watch = `{
  read -r ended <&3
  rm -rf "$3"
  "$1" rm --force --volumes "$2"
  [ "$ended" ] || { sleep 2; "$1" rm --force --volumes "$2"; }
} &`;

const [settings = "", engine = "", ...words] = process.argv.slice(2);
const { name, folder, relays }: Launch = JSON.parse(settings);

// Not by stdin, which Node closes when the child itself exits.
const watcher = spawn("/bin/sh", ["-c", watch, "flickmux-container", engine, name, folder], {
  cwd: "/",
  env: { ...process.env, [markName]: undefined },
  detached: true,
  stdio: ["ignore", "ignore", "ignore", "pipe"],
});
const lifeline = (watcher.stdio[3] as Socket).on("error", () => {});
await once(watcher, "exit");

if (relays.length > 0) mkdirSync(folder, { mode: 0o700 });
for (const [index, { host, port }] of relays.entries()) {
  await once(relayTo({ host, port }).listen(join(folder, `${index}`)), "listening");
}

const client = spawn(engine, words, { stdio: "inherit" });
// These come to the client as well, which passes them in.
for (const signal of ["SIGHUP", "SIGINT", "SIGQUIT"]) process.on(signal, () => {});
const [code, signal] = (await once(client, "exit")) as [number, null] | [null, NodeJS.Signals];
lifeline.end(signal ? "" : "ended\n", () =>
  process.exit(signal ? 128 + constants.signals[signal] : code),
);
