import type { StatusSignal } from "../../turns/turn-machine.js";

export const statusCode = 7501;
/** A program sends this to learn whether its terminal wants the status. The answer is the same. */
export const statusQuery = `\x1b]${statusCode};?\x1b\\`;

const states = ["idle", "working", "blocked", "done", "error", "clear"] as const;

const beforeWorking = new RegExp(`(?=\x1b\\]${statusCode};[^\x07\x1b]*state=working)`);

/** Cuts output wherever a turn may begin, since one read can hold the end of one and all of the next. */
export function splitAtTurns(output: string): string[] {
  return output.includes("state=working") ? output.split(beforeWorking) : [output];
}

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
