import { fork } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { type Client, connect, FlickmuxError } from "../client/index.js";
import { assertBuilt, builtAt, manifest } from "../platform/installation.js";
import { resolvePaths } from "../platform/paths.js";
import { isSuspended } from "../platform/processes.js";
import { findService, type ServiceProcess } from "../platform/service-process.js";
import { type Failure, hasCode } from "../protocol/errors.js";
import { chosenWorkspace } from "./workspace-option.js";

/** What `serve` tells the command that started it in the background. */
export type StartReport = { failure: Failure | null };

/** For a service that is starting, stopping or putting its files back. A slow profile takes longest. */
const transitionMs = 30_000;
const answerMs = 10_000;
/** A connection is refused at once. One that takes this long to fail was met with silence. */
const silenceMs = 4000;
const retryMs = 100;

/**
 * Null when no service is running, and an error when one runs and does not answer. Requests act on
 * the workspace that the command is run in, or that `--workspace` names.
 */
export async function connectIfRunning(): Promise<Client | null> {
  const client = await findClient();
  if (client) tellIfOlder(client.connection);
  return client;
}

function tellIfOlder({ version = "0", builtAt: theirs = 0 }: Client["connection"]): void {
  const order = manifest.version.localeCompare(version, "en", { numeric: true });
  if (order < 0 || (order === 0 && builtAt() <= theirs)) return;
  const which = order === 0 ? "an earlier build" : version;
  console.error(
    `This is flickmux ${manifest.version}, which is newer than the running service (${which}). To replace that: flickmux restart`,
  );
}

/** The same, for a command that is about to end the service. */
export async function findClient(): Promise<Client | null> {
  const giveUpAt = performance.now() + transitionMs;
  for (; ; await delay(retryMs)) {
    const triedAt = performance.now();
    const client = await connectIfAnswering();
    if (client) return client;
    const service = await findService(resolvePaths());
    if (!service) return null;
    const stuck = service.problem || (service.pid && isSuspended(service.pid));
    const wasSilent = performance.now() - triedAt > silenceMs;
    if (stuck || wasSilent || performance.now() > giveUpAt) throw notAnswering(service);
  }
}

/** For a command that has no reason to start the service. */
export async function connectOrFail(): Promise<Client> {
  const client = await connectIfRunning();
  if (client) return client;
  throw new FlickmuxError("not_running", "flickmux is not running. Start it: flickmux start");
}

async function connectIfAnswering(): Promise<Client | null> {
  const client = await connect({ workspace: chosenWorkspace() }).catch((error: unknown) => {
    if (hasCode(error, "not_running")) return null;
    throw error;
  });
  if (!client) return null;
  // ZeroMQ's own thread shakes hands also for a service that hangs. A refusal is an answer too.
  let gone = false;
  const answer = client.request("service.get", {}).catch((error: unknown) => {
    gone = hasCode(error, "not_running");
  });
  if ((await within(answerMs, answer)) && !gone) return client;
  client.close();
  return null;
}

export function notAnswering({ pid, problem }: ServiceProcess): FlickmuxError {
  const message = pid
    ? `flickmux is running but does not answer (pid ${pid}). ${problem ?? "It is frozen or busy."} To end it: flickmux stop --force`
    : `A process holds ${resolvePaths().lockFile} and does not answer. Find it, as with lsof, and end it.`;
  return new FlickmuxError("already_running", message);
}

/** Whether `work` is done in time. */
export function within(ms: number, work: Promise<unknown>): Promise<boolean> {
  return Promise.race([work.then(() => true), delay(ms, false, { ref: false })]);
}

/** Also opens a workspace, by default the one that the command acts on. */
export async function connectOrStart(workspace: string = chosenWorkspace()): Promise<Client> {
  const client = await reachOrStart();
  client.options.workspace = workspace;
  await openWorkspace(client).catch((error: unknown) => {
    client.close();
    throw error;
  });
  return client;
}

/** Offers this terminal's environment to the workspace's agents. */
export async function openWorkspace(client: Client): Promise<void> {
  const environment = { ...process.env } as Record<string, string>;
  await client.request("workspace.open", { environment }).catch((error: unknown) => {
    // A service from before an upgrade may still be running.
    if (!hasCode(error, "unknown_method")) throw error;
  });
}

export async function reachOrStart(): Promise<Client> {
  const giveUpAt = performance.now() + transitionMs;
  for (;;) {
    const client = await connectIfRunning();
    if (client) return client;
    const failure = await startService();
    if (!failure) return connect({ workspace: chosenWorkspace() });
    if (failure.code !== "already_running" || performance.now() > giveUpAt) {
      throw new FlickmuxError(failure.code, failure.message);
    }
    await delay(retryMs);
  }
}

/** Runs `use` and closes the client, so that the command can exit. */
export async function using<T>(
  opening: Promise<Client>,
  use: (client: Client) => Promise<T>,
): Promise<T> {
  const client = await opening;
  try {
    return await use(client);
  } finally {
    client.close();
  }
}

async function startService(): Promise<Failure | null> {
  assertBuilt();
  const { stateDir, logFile } = resolvePaths();
  mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  const log = openSync(logFile, "a", 0o600);
  const service = fork(new URL("./main.js", import.meta.url), ["serve", "--background"], {
    detached: true,
    execArgv: [],
    stdio: ["ignore", log, log, "ipc"],
  });
  closeSync(log);
  service.unref();

  const crashed: StartReport = {
    failure: { code: "internal", message: `The service ended while starting. See ${logFile}.` },
  };
  const { failure } = await Promise.race([
    once(service, "message").then(([message]) => message as StartReport),
    once(service, "disconnect").then(() => crashed),
  ]);
  if (service.connected) service.disconnect();
  return failure;
}
