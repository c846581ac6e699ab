// What takes too long to do to an emulator at once.
import { nextSlice } from "../platform/slices.js";
import type { Emulator } from "./emulator.js";

/** Each takes a few milliseconds. */
const sliceCells = 64 * 1024;
const sliceChars = 8 * 1024;

/** A slice ends with a line where it can, since whole lines may need no parsing. */
export async function writeInSlices(to: Pick<Emulator, "write">, output: string): Promise<void> {
  for (let at = 0; at < output.length; ) {
    if (at > 0) await nextSlice();
    const most = output.slice(at, at + sliceChars);
    const slice = most.slice(0, most.lastIndexOf("\n") + 1) || most;
    to.write(slice);
    at += slice.length;
  }
}

/** All of its lines as plain text. Nothing may be written to it meanwhile. */
export async function readInSlices(emulator: Emulator): Promise<string> {
  const { length } = emulator.terminal.buffer.active;
  const rows = Math.ceil(sliceCells / emulator.terminal.cols);
  let text = "";
  for (let start = 0; start < length; start += rows) {
    if (start > 0) await nextSlice();
    text += emulator.textOf({ start, end: Math.min(start + rows, length) - 1 });
  }
  return text.trimEnd();
}
