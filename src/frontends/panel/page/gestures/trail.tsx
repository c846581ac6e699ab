import type { JSX } from "preact";
import type { Points } from "../../../../client/index.js";

/** A stroke that is being drawn, over the whole page. */
export function Trail({ points }: { points: Points }): JSX.Element {
  return (
    <svg class="trail" aria-hidden="true">
      <polyline points={points.map(([x, y]) => `${x},${y}`).join(" ")} />
    </svg>
  );
}
