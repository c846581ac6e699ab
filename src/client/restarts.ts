import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { resolvePaths } from "../platform/paths.js";
import { findService } from "../platform/service-process.js";
import { hasCode } from "../protocol/errors.js";
import { type Client, type ConnectOptions, connect } from "./client.js";

/** For a supervisor to begin starting a service that has crashed. */
const supervisorMs = 10_000;
/** For one that has begun to get ready. A slow shell profile takes longest. */
const startMs = 60_000;
const retryMs = 25;

/** Connects, and waits if a service is on its way. Null if it was stopped, or none comes. */
export async function reconnect(
  options: ConnectOptions & { signal?: AbortSignal } = {},
): Promise<Client | null> {
  const paths = resolvePaths(options.home);
  for (const began = performance.now(); !options.signal?.aborted; await delay(retryMs)) {
    const client = await connect(options).catch(unlessAbsent);
    if (client) return client;
    // Only a stop takes this file away. A new service does too, but by then it can be found.
    const wasExpected = existsSync(paths.connectionFile);
    const isFound = await findService(paths);
    const isExpected = wasExpected || existsSync(paths.connectionFile);
    const patienceMs = isFound ? startMs : isExpected ? supervisorMs : 0;
    if (performance.now() - began >= patienceMs) break;
  }
  return null;
}

/**
 * Runs `work`, and again with the next service whenever it fails because this one went away. The
 * clients after the first are closed here.
 */
export async function acrossRestarts<T>(
  first: Client,
  work: (client: Client, again: boolean) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  for (let client = first; ; ) {
    const used = client;
    try {
      return await work(used, used !== first);
    } catch (error) {
      const next = hasCode(error, "not_running") && (await reconnect({ ...used.options, signal }));
      if (!next) throw error;
      client = next;
    } finally {
      if (used !== first) used.close();
    }
  }
}

function unlessAbsent(error: unknown): null {
  if (hasCode(error, "not_running")) return null;
  throw error;
}
