// What Codex leaves out of its hooks. The format is its own affair, so nothing may depend on it.
import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import type { Permission } from "../adapter.js";

const Hook = z.object({ transcript_path: z.string(), turn_id: z.string() });
const PlanRecord = z.object({
  payload: z.object({
    turn_id: z.string(),
    item: z.object({ type: z.literal("Plan"), text: z.string() }),
  }),
});

const CallRecord = z.object({
  payload: z.object({
    type: z.literal("function_call"),
    call_id: z.string(),
    arguments: z.string(),
  }),
});
const Command = z.looseObject({ cmd: z.string(), workdir: z.string().nullish() });

/** What is wanted is among a turn's last records, and a transcript can be very long. */
const tailBytes = 512 * 1024;
const callsAtOnce = 16;

/** The plan that a turn proposed. Codex leaves it out of `Stop`, and has it in its transcript. */
export function planOf(stop: unknown): string | null {
  try {
    const { transcript_path: file, turn_id: turnId } = Hook.parse(stop);
    const tail = readTail(file);
    const at = tail.lastIndexOf('"item":{"type":"Plan"');
    if (at < 0) return null;
    const line = tail.toString("utf8", tail.lastIndexOf("\n", at) + 1, tail.indexOf("\n", at));
    const { payload } = PlanRecord.parse(JSON.parse(line));
    return payload.turn_id === turnId ? payload.item.text : null;
  } catch {
    return null;
  }
}

/** Where a command would run. The model may name any folder, and the hook gives only Codex's own. */
export function folderOf(hook: unknown, { input, folder }: Permission): string | null {
  try {
    const lines = readTail(Hook.parse(hook).transcript_path).toString().split("\n").slice(1);
    const isOpen = (id: string): boolean =>
      !lines.some((line) => line.includes('"type":"function_call_output"') && line.includes(id));
    const folders = lines
      .filter((line) => line.includes('"type":"function_call"'))
      .slice(-callsAtOnce)
      .flatMap((line) => CallRecord.safeParse(JSON.parse(line)).data?.payload ?? [])
      .filter((call) => isOpen(call.call_id))
      .flatMap((call) => Command.safeParse(JSON.parse(call.arguments)).data ?? [])
      .filter(({ cmd }) => cmd === input.command)
      .map(({ workdir }) => workdir ?? "");
    return folder && folders.length === 1 ? resolve(folder, ...folders) : null;
  } catch {
    return null;
  }
}

function readTail(file: string): Buffer {
  // The agent names it, and it may be a pipe.
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(descriptor);
    const tail = Buffer.allocUnsafe(Math.min(size, tailBytes));
    return tail.subarray(0, readSync(descriptor, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(descriptor);
  }
}
