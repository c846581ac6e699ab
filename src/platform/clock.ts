/** Milliseconds on a clock that never jumps, and that every process of this machine shares. */
export function now(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}
