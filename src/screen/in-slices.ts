// What takes too long to do to an emulator at once.
import { nextSlice, pace } from "../platform/slices.js";
import type { Emulator } from "./emulator.js";

/** Each takes a few milliseconds. */
export const sliceCells = 16 * 1024;
const sliceChars = 8 * 1024;

export async function writeInSlices(emulator: Emulator, output: string): Promise<void> {
  for (let at = 0; at < output.length; at += sliceChars) {
    if (at > 0) await nextSlice();
    emulator.write(output.slice(at, at + sliceChars));
  }
}

/** All of its lines as plain text. Nothing may be written to it meanwhile. */
export async function readInSlices(emulator: Emulator): Promise<string> {
  const { length } = emulator.terminal.buffer.active;
  const rows = Math.ceil((4 * sliceCells) / emulator.terminal.cols);
  let text = "";
  for (let start = 0; start < length; start += rows) {
    if (start > 0) await nextSlice();
    text += emulator.textOf({ start, end: Math.min(start + rows, length) - 1 });
  }
  return text.trimEnd();
}

/** Output that puts its first `count` lines into a fresh terminal's scrollback, and leaves that blank. */
export async function scrollbackInSlices(
  { terminal, serializer }: Emulator,
  count: number,
  signal?: AbortSignal,
): Promise<string> {
  const { cols, rows, buffer } = terminal;
  const wrapsAt = (row: number): boolean => row < count && !!buffer.normal.getLine(row)?.isWrapped;
  const spend = pace(sliceCells);
  let data = "";
  await nextSlice();
  // Line by line, since the serializer takes each range for the top of a blank screen.
  for (let start = 0, end = 0; start < count && !signal?.aborted; start = ++end) {
    while (wrapsAt(end + 1) && (end - start) * cols < sliceCells) end++;
    const line = serializer.serialize({ range: { start, end }, excludeModes: true });
    // A line too long for one slice goes on by itself from a row that is full.
    const lastCells = buffer.normal.getLine(end)?.translateToString(false, cols - 2) ?? "";
    const goesOn = wrapsAt(end + 1) && (lastCells.trim() !== "" || line.endsWith(" "));
    // Joined for the reason given in `textOf`.
    data += goesOn || end === count - 1 ? line : [line, "\r\n"].join("");
    await spend((end - start + 1) * cols);
  }
  return `${data}${"\r\n".repeat(rows)}\x1b[H`;
}
