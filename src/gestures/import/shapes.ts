import { isDirections } from "../../config/shapes.js";
import type { Outline } from "../../protocol/outlines.js";

/** Tools keep shapes at scales of their own. Samples get the size of a stroke made by hand. */
const sizePx = 300;
/** Twice as fine as the recognizer looks. */
const steps = 64;

/** A step belongs to a leg when it leans less than this from an axis. */
const leanRadians = (22 * Math.PI) / 180;
/** A shorter run of steps is a hook or a wobble. */
const legSteps = 5;
/** What may go to hooks and corners. A shape with more is round, and better kept as it was drawn. */
const straySteps = 10;

/** The path that these steps take. */
export function walk(moves: Outline): Outline {
  let [x, y] = [0, 0];
  const outline: Outline = [[x, y]];
  for (const [dx, dy] of moves) {
    x += dx;
    y += dy;
    outline.push([x, y]);
  }
  return outline;
}

/** The same path in even steps of whole pixels, or null if it goes nowhere. */
export function normalise(outline: Outline): Outline | null {
  const size = Math.max(extent(outline, 0), extent(outline, 1));
  const moves = movesOf(outline).map(([dx, dy]) => [dx / size, dy / size] as const);
  const stride = moves.reduce((sum, move) => sum + Math.hypot(...move), 0) / steps;
  if (!(stride > 0)) return null;

  const points: Outline = [[0, 0]];
  let [x, y, travelled] = [0, 0, 0];
  const keep = (x: number, y: number): number =>
    points.push([Math.round(x * sizePx), Math.round(y * sizePx)]);
  for (const [dx, dy] of moves) {
    const length = Math.hypot(dx, dy);
    while (points.length < steps && points.length * stride < travelled + length) {
      const part = (points.length * stride - travelled) / length;
      keep(x + dx * part, y + dy * part);
    }
    [x, y, travelled] = [x + dx, y + dy, travelled + length];
  }
  keep(x, y);
  return points.some(([x, y]) => x || y) ? points : null;
}

/** Directions such as `down-left`, if a normalised outline is nothing more than those. */
export function directionsOf(outline: Outline): string | null {
  const runs: { word: string | null; length: number }[] = [];
  for (const [dx, dy] of movesOf(outline)) {
    const [across, along] = [Math.abs(dx), Math.abs(dy)];
    const lean = Math.atan2(Math.min(across, along), Math.max(across, along));
    const nearest = across > along ? (dx > 0 ? "right" : "left") : dy > 0 ? "down" : "up";
    const word = lean < leanRadians ? nearest : null;
    const last = runs.at(-1);
    if (last?.word === word) last.length++;
    else runs.push({ word, length: 1 });
  }
  const legs = runs.filter(({ word, length }) => word && length >= legSteps);
  if (steps - legs.reduce((sum, { length }) => sum + length, 0) > straySteps) return null;
  const words = legs.map(({ word }) => word).filter((word, at, all) => word !== all[at - 1]);
  return isDirections(words.join("-")) ? words.join("-") : null;
}

function movesOf(outline: Outline): Outline {
  return outline.slice(1).map(([x, y], index) => {
    const [fromX, fromY] = outline[index] ?? [x, y];
    return [x - fromX, y - fromY];
  });
}

function extent(outline: Outline, axis: 0 | 1): number {
  const most = (sign: number): number =>
    outline.reduce((best, point) => Math.max(best, sign * point[axis]), -Infinity);
  return most(1) + most(-1);
}
