import { createReadStream } from "node:fs";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";

export const utf8Advice =
  "Convert it, as with iconv -f latin1 -t utf8; in PowerShell, write it with -Encoding utf8.";

/** UTF-8, or UTF-16 with a byte order mark. Null for anything else, which would arrive changed. */
export function exactText(bytes: Uint8Array): string | null {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

/** A file's text, a little at a time, and whether `exactText` would take all of it so far. */
export async function* textInSlices(
  file: string,
): AsyncGenerator<{ text: string; isExact: boolean }> {
  let decoders: Record<"lenient" | "strict", InstanceType<typeof TextDecoder>> | undefined;
  let isExact = true;
  const decode = (bytes: Uint8Array, stream: boolean): { text: string; isExact: boolean } => {
    const encoding = getBOMEncoding(bytes) ?? "utf-8";
    decoders ??= {
      lenient: new TextDecoder(encoding),
      strict: new TextDecoder(encoding, { fatal: true }),
    };
    try {
      if (isExact) decoders.strict.decode(bytes, { stream });
    } catch {
      isExact = false;
    }
    return { text: decoders.lenient.decode(bytes, { stream }), isExact };
  };
  for await (const bytes of createReadStream(file)) yield decode(bytes, true);
  yield decode(new Uint8Array(), false);
}
