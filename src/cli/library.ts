import type { Client, RequestOf, ResponseOf } from "../client/index.js";
import { builtAt, manifest } from "../platform/installation.js";
import { encode } from "../protocol/codec.js";
import { hasCode } from "../protocol/errors.js";
import { limits } from "../protocol/limits.js";
import type { LibraryMethod } from "../protocol/methods/library.js";
import { connectIfRunning } from "./connection.js";

export type LibraryRequest = <M extends LibraryMethod>(
  method: M,
  payload: RequestOf<M>,
) => Promise<ResponseOf<M>>;

/** For the rest of a frame, which holds the workspace's path. */
const envelopeBytes = 64 * 1024;

/**
 * Runs `use` with the `gestures.*` methods, which need no service: where none can answer, its
 * handlers do so in this process. A change returns once a running service is using it.
 */
export async function usingLibrary<T>(
  use: (request: LibraryRequest, client: Promise<Client | null>) => Promise<T>,
): Promise<T> {
  const connecting = connectIfRunning();
  // A service that hangs is reported by whatever needs it.
  const client = await connecting.catch(() => null);
  const reload = async (): Promise<unknown> => (await connecting)?.request("config.reload", {});
  const request: LibraryRequest = async (method, payload) => {
    try {
      if (client && canAnswer(client, payload)) return await client.request(method, payload);
    } catch (error) {
      if (!hasCode(error, "input_unavailable")) throw error;
    }
    return (await import("../service/in-process.js")).answerInProcess(method, payload, reload);
  };
  try {
    return await use(request, connecting);
  } finally {
    client?.close();
  }
}

export const askLibrary: LibraryRequest = (method, payload) =>
  usingLibrary((request) => request(method, payload));

/** Another build may ignore a field that it does not know, and unbind all instead of one. */
function canAnswer({ connection }: Client, payload: unknown): boolean {
  const isThisBuild = connection.version === manifest.version && connection.builtAt === builtAt();
  return isThisBuild && encode(payload).length + envelopeBytes <= limits.frameBytes;
}
