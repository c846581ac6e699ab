import type { Points } from "../../../../client/index.js";

interface DragListener {
  move(points: Points): void;
  /** Null if it was cancelled. */
  end(points: Points | null): void;
}

/** Follows a press until its release. Esc, another button or a lost focus cancels it. */
export function followDrag(press: MouseEvent, listener: DragListener): void {
  const over = new AbortController();
  const options = { capture: true, signal: over.signal };
  const points: Points = [];
  const add = ({ clientX, clientY, timeStamp }: MouseEvent): void => {
    // Events of different kinds can be stamped slightly out of order.
    const ms = Math.max(timeStamp - press.timeStamp, points.at(-1)?.[2] ?? 0);
    points.push([clientX, clientY, ms]);
  };
  const end = (result: Points | null): void => {
    over.abort();
    listener.end(result);
  };

  function onMove(event: MouseEvent): void {
    add(event);
    if (event.buttons === press.buttons) listener.move([...points]);
    else end(null);
  }
  function onRelease(event: MouseEvent): void {
    add(event);
    end(event.button === press.button ? points : null);
  }
  function onKey(event: KeyboardEvent): void {
    if (event.key !== "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    end(null);
  }

  // The focus stays where it is, no text is selected, and the terminal reports no click.
  press.preventDefault();
  press.stopPropagation();
  add(press);
  addEventListener("mousemove", onMove, options);
  addEventListener("mouseup", onRelease, options);
  addEventListener("keydown", onKey, options);
  addEventListener("blur", () => end(null), { signal: over.signal });
}
