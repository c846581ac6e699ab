import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import * as z from "zod";

const Stop = z.object({ transcript_path: z.string(), turn_id: z.string() });
const PlanRecord = z.object({
  payload: z.object({
    turn_id: z.string(),
    item: z.object({ type: z.literal("Plan"), text: z.string() }),
  }),
});

/** A plan is among a turn's last records, and a transcript can be very long. */
const tailBytes = 512 * 1024;

/** The plan that a turn proposed. Codex leaves it out of `Stop`, and has it in its transcript. */
export function planOf(stop: unknown): string | null {
  try {
    const { transcript_path: file, turn_id: turnId } = Stop.parse(stop);
    const tail = readTail(file);
    const at = tail.lastIndexOf('"item":{"type":"Plan"');
    if (at < 0) return null;
    const line = tail.toString("utf8", tail.lastIndexOf("\n", at) + 1, tail.indexOf("\n", at));
    const { payload } = PlanRecord.parse(JSON.parse(line));
    return payload.turn_id === turnId ? payload.item.text : null;
  } catch {
    // The format is Codex's own affair, and the rest of the reply must not depend on it.
    return null;
  }
}

function readTail(file: string): Buffer {
  const descriptor = openSync(file, "r");
  try {
    const { size } = fstatSync(descriptor);
    const tail = Buffer.allocUnsafe(Math.min(size, tailBytes));
    return tail.subarray(0, readSync(descriptor, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(descriptor);
  }
}
