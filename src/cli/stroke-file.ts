import { readFileSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import { Points } from "../protocol/gestures.js";
import { limits } from "../protocol/limits.js";

export type StrokeLine<T> = { line: number } & ({ result: T } | { error: string });

const format = 'each line holds one stroke: {"points": [[x, y, ms], …]} or just the list';

/** Applies `use` to each stroke in a JSON Lines file, or in stdin for `-`. A bad line fails alone. */
export async function readStrokes<T>(
  file: string,
  use: (points: Points) => T | Promise<T>,
): Promise<StrokeLine<T>[]> {
  const bytes = file === "-" ? await readStdin() : readFileSync(file);
  const lines = legacyHookDecode(bytes).split(/\r\n?|\n/);
  const results: StrokeLine<T>[] = [];
  for (const [index, text] of lines.entries()) {
    if (text.trim() === "") continue;
    const line = index + 1;
    try {
      results.push({ line, result: await use(parseStroke(text)) });
    } catch (error) {
      results.push({ line, error: `${file}:${line}: ${toFailure(error).message}` });
    }
  }
  return results;
}

async function readStdin(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size <= limits.pipedStrokeBytes) continue;
    throw new FlickmuxError(
      "invalid_stroke",
      `The strokes on stdin are over the limit of ${limits.pipedStrokeBytes} bytes. Name a file instead.`,
    );
  }
  return Buffer.concat(chunks);
}

function parseStroke(text: string): Points {
  let value: { points?: unknown } | null;
  try {
    value = JSON.parse(text);
  } catch {
    throw new FlickmuxError("invalid_stroke", `this is not JSON; ${format}`);
  }
  const parsed = Points.safeParse(Array.isArray(value) ? value : value?.points);
  if (parsed.success) return parsed.data;
  throw new FlickmuxError("invalid_stroke", parsed.error.issues[0]?.message ?? format);
}
