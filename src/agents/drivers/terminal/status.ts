import type { StatusSignal } from "../../turns/signals.js";

const states = ["idle", "working", "blocked", "done", "error", "clear"] as const;

/** Reads `state=…[:kind=…][:msg=base64][:id=…]`. Null for a state that is not known. */
export function parseStatus(body: string): StatusSignal | null {
  const fields = new Map(
    body.split(":").map((field) => field.split(/=(.*)/s, 2) as [string, string]),
  );
  const state = states.find((known) => known === fields.get("state"));
  if (!state) return null;
  const message = Buffer.from(fields.get("msg") ?? "", "base64").toString();
  return { type: "status", state, message, id: fields.get("id") ?? "" };
}
