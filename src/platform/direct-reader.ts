import type { OnReadOpts } from "node:net";

/**
 * A socket's `onread`, which spares each read the stream's machinery and a buffer of its own. That
 * shows in a key's echo. The bytes are overwritten by the next read.
 */
export function directReader(onBytes: (bytes: Buffer) => void): OnReadOpts {
  const buffer = Buffer.allocUnsafe(64 * 1024);
  const callback = (length: number): boolean => {
    onBytes(buffer.subarray(0, length));
    return true;
  };
  return { buffer, callback };
}
