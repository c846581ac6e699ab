import type { Stroke } from "../../bindings/recognizer.js";
import { between, type Random } from "./random.js";

export type Xy = readonly [x: number, y: number];

/** A position for each moment from 0 to 1, in a box about 1 wide. */
export type Curve = (t: number) => Xy;

export function polyline(...corners: Xy[]): Curve {
  return (t: number): Xy => {
    const along = t * (corners.length - 1);
    const leg = Math.min(Math.floor(along), corners.length - 2);
    const [[x0, y0], [x1, y1]] = corners.slice(leg) as [Xy, Xy];
    return [x0 + (x1 - x0) * (along - leg), y0 + (y1 - y0) * (along - leg)];
  };
}

export function arc(startDeg: number, sweepDeg: number): Curve {
  return (t: number): Xy => {
    const angle = ((startDeg + sweepDeg * t) * Math.PI) / 180;
    return [Math.cos(angle) / 2, Math.sin(angle) / 2];
  };
}

/** Cuts corners by averaging over `reach` either side of each moment. The ends stay put. */
export function rounded(curve: Curve, reach: number): Curve {
  const offsets = [-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1];
  return (t: number): Xy => {
    const near = offsets.map((offset) => curve(t + offset * Math.min(reach, t, 1 - t)));
    const mean = (axis: 0 | 1): number => near.reduce((sum, xy) => sum + xy[axis], 0) / near.length;
    return [mean(0), mean(1)];
  };
}

/** Adds a slow wave of up to `most` to each axis. */
export function wavy(curve: Curve, most: number, random: Random): Curve {
  const wave = (): ((t: number) => number) => {
    const [height, pace, phase] = [most * random(), between(random, 6, 24), between(random, 0, 7)];
    return (t: number): number => height * Math.sin(pace * t + phase);
  };
  const [waveX, waveY] = [wave(), wave()];
  return (t: number): Xy => {
    const [x, y] = curve(t);
    return [x + waveX(t), y + waveY(t)];
  };
}

export const builtinCurves: Readonly<Record<string, Curve>> = {
  "swipe-right": polyline([0, 0], [1, 0]),
  "swipe-left": polyline([0, 0], [-1, 0]),
  "swipe-up": polyline([0, 0], [0, -1]),
  "swipe-down": polyline([0, 0], [0, 1]),
  circle: arc(-90, -360),
  "l-shape": polyline([0, 0], [0, 1], [0.7, 1]),
};

export function randomCurve(random: Random): Curve {
  const corners = 3 + Math.floor(random() * 5);
  return polyline(...Array.from({ length: corners }, (): Xy => [random(), random()]));
}

/** Draws the curve as a hand might: at some size and speed, a little tilted, with jitter. */
export function draw(curve: Curve, random: Random): Stroke {
  const size = between(random, 150, 400);
  const tilt = between(random, -0.1, 0.1);
  const steps = Math.round(between(random, 25, 65));
  const points: number[] = [];
  for (let step = 0; step <= steps; step++) {
    const [x, y] = curve(step / steps);
    points.push(
      Math.round(500 + size * (x - y * tilt) + between(random, -1, 1)),
      Math.round(500 + size * (y + x * tilt) + between(random, -1, 1)),
      step * 16,
    );
  }
  return Float64Array.from(points);
}
