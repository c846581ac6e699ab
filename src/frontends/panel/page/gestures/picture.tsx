import type { JSX } from "preact";

type Path = readonly (readonly number[])[];

const side = 64;
const margin = 9;
const arrowLength = 7;

/** What is added to a mouse, whose right button is held, to picture each chord. */
const chordMarks: Record<string, string> = {
  "wheel-up": "M54 30V14m-4 4l4-4 4 4",
  "wheel-down": "M54 14v16m-4-4l4 4 4-4",
  rocker: "M17 13l-4-4M14 20H9M23 9V4",
  "double-click": "M48 15a8 8 0 0 1 2 9M53 11a15 15 0 0 1 3 15",
};

/** A stroke, from a dot to an arrowhead. With no path, the chord of that name. */
export function Picture({ path, name }: { path: Path; name: string }): JSX.Element {
  return (
    <svg class="picture" viewBox={`0 0 ${side} ${side}`} role="img" aria-label={name}>
      {path.length > 0 ? (
        stroke(path)
      ) : (
        <>
          <path class="faint" d="M20 24a12 12 0 0 1 24 0v16a12 12 0 0 1-24 0zM20 30h24M32 12v18" />
          <path class="solid" d="M32 12a12 12 0 0 1 12 12v6H32z" />
          <path d={chordMarks[name]} />
        </>
      )}
    </svg>
  );
}

function stroke(path: Path): JSX.Element {
  const points = fitted(unfolded(path));
  const [startX, startY] = points[0] ?? [0, 0];
  const [endX, endY] = points.at(-1) ?? [0, 0];
  const closed = Math.hypot(endX - startX, endY - startY) < arrowLength;
  // The last few points of a hand's stroke can lead anywhere.
  const from = points.findLast(([x, y]) => Math.hypot(endX - x, endY - y) > arrowLength);
  const back = from ? Math.atan2(from[1] - endY, from[0] - endX) : 0;
  const barb = (turn: number): string =>
    `${endX + arrowLength * Math.cos(back + turn)},${endY + arrowLength * Math.sin(back + turn)}`;
  return (
    <>
      <polyline points={points.join(" ")} />
      {from && <polyline points={`${barb(0.6)} ${endX},${endY} ${barb(-0.6)}`} />}
      {!closed && <circle class="solid" cx={startX} cy={startY} r="2.5" />}
    </>
  );
}

/** Directions that turn back, such as `up-down`, get a second lane, or one leg would hide the other. */
function unfolded(path: Path): Path {
  const steps = path.slice(1).map(([x = 0, y = 0], index): [number, number] => {
    const [fromX = 0, fromY = 0] = path[index] ?? [];
    return [x - fromX, y - fromY];
  });
  const isByHand = steps.some(([dx, dy]) => dx !== 0 && dy !== 0);
  if (isByHand) return path;
  const lane = Math.max(extent(path, 0).size, extent(path, 1).size) / 3;
  let [x, y] = [0, 0];
  const points = [[x, y]];
  for (const [index, [dx, dy]] of steps.entries()) {
    const [lastX, lastY] = steps[index - 1] ?? [0, 0];
    if (dx * lastX + dy * lastY < 0) {
      [x, y] = dx === 0 ? [x + lane, y] : [x, y + lane];
      points.push([x, y]);
    }
    [x, y] = [x + dx, y + dy];
    points.push([x, y]);
  }
  return points;
}

function fitted(path: Path): [number, number][] {
  const [across, down] = [extent(path, 0), extent(path, 1)];
  const scale = (side - 2 * margin) / Math.max(across.size, down.size, 1);
  return path.map(([x = 0, y = 0]) => [
    side / 2 + (x - across.middle) * scale,
    side / 2 + (y - down.middle) * scale,
  ]);
}

function extent(path: Path, axis: number): { middle: number; size: number } {
  const values = path.map((point) => point[axis] ?? 0);
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  return { middle: (least + most) / 2, size: most - least };
}
