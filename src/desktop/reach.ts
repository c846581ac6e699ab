import { FlickmuxError, refuse, toFailure } from "../protocol/errors.js";
import type { Feature } from "../protocol/state.js";
import type { Desktop } from "./desktops.js";
import { desktops } from "./desktops.js";
import { needs } from "./needs.js";

/** Does something with the desktop's address, or refuses with the reason why it cannot be done. */
export async function reach<Result>(
  desktop: Desktop | null,
  feature: Feature,
  use: (address: string) => Result | Promise<Result>,
): Promise<Result> {
  const cannot = `Cannot ${needs[feature].ability}`;
  if (!desktop) refuse(`${cannot} with no desktop: DISPLAY is not set.`);
  const why = desktop.lacks.get(feature);
  if (why) refuse(`${cannot} on ${desktops[desktop.name].title}: ${why}.`);
  try {
    return await use(desktop.delegates?.[feature] ?? desktop.address);
  } catch (error) {
    throw new FlickmuxError("refused", toFailure(error).message);
  }
}
