import { Packr } from "msgpackr";

// Records, references and the `undefined` extension are msgpackr's own; other languages read plain maps only.
const packr = new Packr({
  useRecords: false,
  structuredClone: false,
  encodeUndefinedAsNil: true,
  variableMapSize: true,
  int64AsType: "number",
});

export function encode(message: unknown): Buffer {
  return packr.pack(message);
}

export function decode(frame: Uint8Array): unknown {
  return packr.unpack(frame);
}

/** Encoded in about a millisecond. */
const partBytes = 256 * 1024;
/** What encoding a value costs besides its text. */
const valueBytes = 32;

/** Whether `encode` would hold up its caller. It looks at no more of the message than it must. */
export function isLarge(message: unknown): boolean {
  const roomAfter = (value: unknown, room: number): number => {
    if (typeof value === "string") return room - valueBytes - value.length;
    let left = room - valueBytes;
    for (const one of childrenOf(value)) if (left > 0) left = roomAfter(one, left);
    return left;
  };
  return roomAfter(message, partBytes) <= 0;
}

/** What `encode` says, in parts that are each quick to make. */
export function* encodeInParts(message: unknown): Generator<Buffer> {
  const { length } = childrenOf(message);
  if (length === 0 || !isLarge(message)) {
    yield encode(message);
    return;
  }
  const isList = Array.isArray(message);
  // An "array 32" or a "map 32", and its length.
  const head = Buffer.of(isList ? 0xdd : 0xdf, 0, 0, 0, 0);
  head.writeUInt32BE(length, 1);
  yield head;
  for (const one of isList ? message : Object.entries(message as object).flat())
    yield* encodeInParts(one);
}

function childrenOf(value: unknown): unknown[] {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
  return Array.isArray(value) ? value : Object.values(value);
}
