import type { Points } from "./gestures.js";

/** The x, y, ms triples that the recognizer takes. */
export function pack(points: Points): Float64Array {
  const stroke = new Float64Array(points.length * 3);
  for (const [index, point] of points.entries()) stroke.set(point, index * 3);
  return stroke;
}

export function unpack(stroke: Float64Array): Points {
  return Array.from(
    { length: stroke.length / 3 },
    (_, index) => [...stroke.subarray(index * 3, index * 3 + 3)] as Points[number],
  );
}

export function pathLength(points: Points): number {
  let length = 0;
  for (const [index, [x, y]] of points.entries()) {
    const [fromX, fromY] = points[index - 1] ?? [x, y];
    length += Math.hypot(x - fromX, y - fromY);
  }
  return length;
}
