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
