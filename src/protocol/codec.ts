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
