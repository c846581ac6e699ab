import { setFlagsFromString } from "node:v8";

/** By V8's version, with the eager and the usual value. It complains of a flag that it does not have. */
const thresholds: Record<string, [flag: string, eager: number, usual: number]> = {
  "11.3": ["--interrupt-budget", 2000, 132 * 1024],
  "12.4": ["--invocation-count-for-turbofan", 30, 3000],
};
const threshold = thresholds[process.versions.v8.split(".", 2).join(".")];
let isEager = false;

/**
 * While the user types, V8 is to optimise a function after dozens of calls instead of thousands.
 * What runs for a key runs too seldom to get there otherwise, and takes a quarter longer. In a flood
 * it would only compile much that is not worth it.
 */
export function optimiseEarly(wanted: boolean): void {
  if (wanted === isEager || !threshold) return;
  isEager = wanted;
  const [flag, eager, usual] = threshold;
  setFlagsFromString(`${flag}=${wanted ? eager : usual}`);
}
