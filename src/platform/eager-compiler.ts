import { setFlagsFromString } from "node:v8";

/**
 * Has V8 optimise a function after dozens of calls instead of thousands. What runs for a key runs too
 * seldom to get there otherwise, and then takes a quarter longer.
 */
export function optimiseEarly(): void {
  const version = Number.parseFloat(process.versions.v8);
  // V8 complains of a flag that it does not have, so only the versions that were tried get one.
  if (version <= 11.3) setFlagsFromString("--interrupt-budget=2000");
  else if (version === 12.4) setFlagsFromString("--invocation-count-for-turbofan=50");
}
