import { buffer } from "node:stream/consumers";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InvalidArgumentError } from "commander";

/** A prompt from the command line, where `-` means stdin. */
export async function promptText(argument: string): Promise<string> {
  return argument === "-" ? legacyHookDecode(await buffer(process.stdin)) : argument;
}

export function positiveNumber(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Give a number above 0.");
}

export function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number above 0.");
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export const withFlag = [
  "--with <context>",
  "attach diff, tree, file:PATH[:LINES] or screen:AGENT; repeat it for more",
  repeated,
] as const;
