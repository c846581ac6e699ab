import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { parse } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { flagsToStopLast, isInUnit, wordsToSetApart } from "../platform/apart.js";
import type { Paths } from "../platform/paths.js";
import { privateFolderOf, removePrivateFolder } from "../platform/private-folder.js";
import { birthMark, isSuspended, signal, untilEnded } from "../platform/processes.js";
import { Wire } from "../platform/wire.js";
import { FlickmuxError } from "../protocol/errors.js";
import { readAddress } from "./address.js";
import { hostProtocol, type Order, type Report, type Welcome } from "./protocol.js";

/** A host that has been claimed. */
export interface Line {
  wire: Wire<Report, Order>;
  welcome: Welcome;
}

const script = fileURLToPath(new URL("./process/main.js", import.meta.url));
/** Left to itself, V8 keeps several MiB that a host at rest has no use for. */
const nodeFlags = ["--max-semi-space-size=1", "--v8-pool-size=1"];
/** For a host that runs to answer. It puts back a deleted socket within 5 s. */
const answerMs = 8000;
/** Its runs get 2 s to end after the hang-up. */
const endMs = 4000;
const retryMs = 50;

/** Claims the host that is running, or else a new one. */
export async function reachHost(paths: Paths, onReport: (report: Report) => void): Promise<Line> {
  const running = await claimRunning(paths, onReport);
  if (running?.welcome.protocol === hostProtocol) return running;
  if (running) {
    const { version } = running.welcome;
    console.error(`The host of flickmux ${version} cannot work with this one, so its agents end.`);
    await dismiss(running);
  }
  const fresh = await claim(await start(paths), onReport);
  if (fresh) return fresh;
  throw new FlickmuxError("internal", `The host did not start. See ${paths.logFile}.`);
}

/** Ends the host, with its agents, when there is no service to do that. False if it had none. */
export async function endHost(paths: Paths): Promise<boolean> {
  const line = await claimRunning(paths, () => {});
  if (!line) return false;
  await dismiss(line);
  removePrivateFolder(privateFolderOf(paths.stateDir));
  return line.welcome.runs.length > 0;
}

/** Ends a host with its agents. If it has to be killed, its reaper ends them. */
export async function dismiss({ wire, welcome: { pid } }: Line): Promise<void> {
  wire.send({ type: "end" });
  const force = setTimeout(() => signal(pid, "SIGKILL"), endMs);
  await wire.closed;
  clearTimeout(force);
  await untilEnded(pid, endMs);
}

async function claimRunning(
  paths: Paths,
  onReport: (report: Report) => void,
): Promise<Line | null> {
  const address = readAddress(paths);
  if (!address) return null;
  const { pid, socket } = address;
  if (isSuspended(pid) && address.birthMark === birthMark(pid)) signal(pid, "SIGCONT");
  for (const giveUpAt = performance.now() + answerMs; ; await delay(retryMs)) {
    const line = await claim(socket, onReport);
    if (line || !address.birthMark || address.birthMark !== birthMark(pid)) return line;
    if (performance.now() < giveUpAt) continue;
    console.error(`The host (pid ${pid}) does not answer, so it is killed and its agents end.`);
    signal(pid, "SIGKILL");
    return null;
  }
}

function claim(socket: string, onReport: (report: Report) => void): Promise<Line | null> {
  if (socket === "") return Promise.resolve(null);
  return new Promise((resolve) => {
    const wire = new Wire<Report, Order>(socket, (report) => {
      if (report.type !== "welcome") return onReport(report);
      clearTimeout(giveUp);
      resolve({ wire, welcome: report });
    });
    const giveUp = setTimeout(() => wire.destroy(), answerMs);
    void wire.closed.then(() => {
      clearTimeout(giveUp);
      resolve(null);
    });
    wire.send({ type: "claim" });
  });
}

/** Resolves with its socket once it listens, or with nothing if it has failed. */
async function start(paths: Paths): Promise<string> {
  // It must not keep a project's folder in use, so its home cannot be a relative path.
  const home = process.env.FLICKMUX_HOME ? { FLICKMUX_HOME: paths.stateDir } : {};
  const place = { cwd: parse(script).root, env: { ...process.env, ...home } };
  const apart = await wordsToSetApart(place, await flagsToStopLast());
  if (apart.length === 0 && isInUnit())
    console.error("systemd-run gave the host no scope, so agents end with this service's unit.");
  const [program, ...args] = [...apart, process.execPath, ...nodeFlags, script];
  const log = openSync(paths.logFile, "a", 0o600);
  const host = spawn(program, args, {
    ...place,
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "pipe", log],
  });
  closeSync(log);
  host.unref();
  await once(host, "spawn");
  const stdout = host.stdout as Readable;
  for await (const socket of createInterface(stdout)) {
    stdout.destroy();
    return socket;
  }
  return "";
}
