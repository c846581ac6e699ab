import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Points } from "../../../../client/index.js";
import { state } from "../model/connection.js";
import { followDrag } from "./drag.js";
import { Trail } from "./trail.js";

interface PadProps {
  caption: string;
  onStroke(points: Points): void;
}

const arrows: Record<string, [number, number]> = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};
/** What one arrow key draws. At this pace the sampler keeps every point. */
const leg = { points: 10, stepPx: 12, stepMs: 100 };

/** An area to draw in, with the mouse or with the arrow keys. */
export function Pad({ caption, onStroke }: PadProps): JSX.Element {
  const [points, setPoints] = useState<Points | null>(null);
  function end(stroke: Points | null): void {
    setPoints(null);
    if (stroke && stroke.length > 2) onStroke(stroke);
  }

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const arrow = arrows[event.key];
    if (arrow) {
      const { x, y, width, height } = event.currentTarget.getBoundingClientRect();
      setPoints((before) => extended(before ?? [[x + width / 2, y + height / 2, 0]], arrow));
    } else if (event.key === "Enter" || event.key === "Escape") {
      end(event.key === "Enter" ? points : null);
    } else {
      return;
    }
    event.preventDefault();
  }

  function onMouseDown(event: MouseEvent): void {
    // A hook that only listens has seen the other buttons itself.
    if (event.button === 0 || state.value?.input.backend === "none") {
      followDrag(event, { move: setPoints, end });
    }
  }

  return (
    <button
      type="button"
      class="pad"
      aria-label={`Drawing pad. ${caption}`}
      onMouseDown={onMouseDown}
      onKeyDown={onKeyDown}
      onBlur={() => end(null)}
      onContextMenu={(event) => event.preventDefault()}
    >
      {points ? (
        <Trail points={points} />
      ) : (
        <>
          <strong>{caption}</strong>
          <small>Drag with the left button, or use the arrow keys and Enter</small>
        </>
      )}
    </button>
  );
}

function extended(points: Points, [dx, dy]: [number, number]): Points {
  const [x, y, ms] = points.at(-1) ?? [0, 0, 0];
  const added = Array.from({ length: leg.points }, (_, index): Points[number] => {
    const steps = index + 1;
    return [x + dx * leg.stepPx * steps, y + dy * leg.stepPx * steps, ms + leg.stepMs * steps];
  });
  return [...points, ...added];
}
