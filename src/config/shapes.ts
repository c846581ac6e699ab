import type { Points } from "../protocol/gestures.js";
import { builtinOutlines, directionsOutline, type Outline } from "../protocol/outlines.js";
import { pathLength } from "../protocol/strokes.js";

/** As in gestures.json: directions such as `"down-left"`, or samples such as `["0,0 9,14 …"]`. */
export type Definition = string | string[];

export const namePattern = /^[a-z0-9_-]{1,64}$/;

/** Directions that draw a built-in, which a second name for the same shape could only shadow. */
export const builtinDirections: ReadonlyMap<string, string> = new Map([
  ["right", "swipe-right"],
  ["left", "swipe-left"],
  ["up", "swipe-up"],
  ["down", "swipe-down"],
  ["down-right", "l-shape"],
]);

/** Whether the name draws a built-in. Samples under it teach the built-in; directions replace it. */
export function isBuiltin(name: string, definition: Definition | undefined): boolean {
  return builtinOutlines.has(name) && typeof definition !== "string";
}

export function isDirections(text: string): boolean {
  const words = text.split("-");
  return (
    words.length <= 8 &&
    words.every((word, at) => /^(up|down|left|right)$/.test(word) && word !== words[at - 1])
  );
}

/** A sample as it is stored: whole pixels from its first point. Timing plays no part in a match. */
export function formatSample(points: Points): string {
  const [originX = 0, originY = 0] = points[0] ?? [];
  return points.map(([x, y]) => `${Math.round(x - originX)},${Math.round(y - originY)}`).join(" ");
}

export function parseSample(sample: string): Outline {
  return sample
    .trim()
    .split(/\s+/)
    .map((pair) => pair.split(",").map(Number) as Outline[number]);
}

export function outlinesOf(definition: Definition): Outline[] {
  return typeof definition === "string"
    ? [directionsOutline(definition)]
    : definition.map(parseSample);
}

/** The outline of every gesture that can be drawn, by name: built-ins, then the user's. */
export function allOutlines(definitions: ReadonlyMap<string, Definition>): Map<string, Outline> {
  const outlines = new Map(builtinOutlines);
  for (const [name, definition] of definitions) {
    if (!isBuiltin(name, definition)) outlines.set(name, outlinesOf(definition)[0] ?? []);
  }
  return outlines;
}

/** Whether it rises to one peak and falls again, more steeply than not. */
export function goesUpAndDown(definition: Definition): boolean {
  if (typeof definition === "string") return definition === "up-down";
  return definition.map(parseSample).some((points) => {
    const peak = points.reduce((highest, point) => (point[1] < highest[1] ? point : highest));
    const legs = [points[0] ?? peak, points.at(-1) ?? peak].map(([x, y]) => ({
      across: Math.abs(x - peak[0]),
      down: y - peak[1],
    }));
    const direct = legs.reduce((sum, { across, down }) => sum + Math.hypot(across, down), 0);
    const length = pathLength(points.map(([x, y]) => [x, y, 0]));
    const isLeg = ({ across, down }: (typeof legs)[number]): boolean =>
      down >= across && down > direct / 10;
    return legs.every(isLeg) && length < 1.15 * direct;
  });
}
