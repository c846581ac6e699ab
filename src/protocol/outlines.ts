import type { Points } from "./gestures.js";

/** The path of a gesture with no timing: `[x, y]` pairs, y down. */
export type Outline = [x: number, y: number][];

const legPx = 200;
const steps: Record<string, Outline[number]> = {
  up: [0, -legPx],
  down: [0, legPx],
  left: [-legPx, 0],
  right: [legPx, 0],
};

/** The outline of directions such as `down-left`. */
export function directionsOutline(directions: string): Outline {
  const outline: Outline = [[0, 0]];
  for (const word of directions.split("-")) {
    const [x, y] = outline.at(-1) ?? [0, 0];
    const [dx, dy] = steps[word] ?? [0, 0];
    for (let part = 1; part <= 10; part++)
      outline.push([x + (dx * part) / 10, y + (dy * part) / 10]);
  }
  return outline;
}

const circle: Outline = Array.from({ length: 41 }, (_, index) => {
  const angle = (index / 40) * 2 * Math.PI;
  return [Math.round(100 * Math.sin(angle)), Math.round(100 - 100 * Math.cos(angle))];
});

export const builtinOutlines: ReadonlyMap<string, Outline> = new Map([
  ["swipe-right", directionsOutline("right")],
  ["swipe-left", directionsOutline("left")],
  ["swipe-up", directionsOutline("up")],
  ["swipe-down", directionsOutline("down")],
  ["circle", circle],
  ["l-shape", directionsOutline("down-right")],
]);

/** The slowest sampling that can be configured; at this pace the sampler keeps every point. */
const paceMs = 100;

export function strokeAlong(outline: Outline): Points {
  return outline.map(([x, y], index) => [x, y, index * paceMs]);
}
