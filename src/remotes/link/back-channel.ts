import type { Client } from "../../client/client.js";
import { hasCode, toFailure } from "../../protocol/errors.js";
import type { Answer, FromFar } from "./messages.js";

/** Takes the far service's requests to the near machine, until the service goes away. */
export async function carryRequests(
  client: Client,
  send: (message: FromFar) => void,
): Promise<never> {
  for (;;) {
    const { requests, cancelled } = await client.request("remote.listen", {});
    for (const request of requests) send({ type: "request", ...request });
    for (const id of cancelled) send({ type: "cancel", id });
  }
}

export async function carryAnswer(client: Client, { type, id, payload }: Answer): Promise<void> {
  const outcome = type === "error" ? { error: payload } : { answer: payload };
  await client.request("remote.answer", { id, ...outcome }).catch((error: unknown) => {
    // It is too large, or has a code from a later version.
    if (!hasCode(error, "invalid_payload")) throw error;
    const { message } = type === "error" ? payload : toFailure(error);
    return client.request("remote.answer", { id, error: { code: "internal", message } });
  });
}
