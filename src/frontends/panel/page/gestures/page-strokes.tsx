import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Points } from "../../../../client/index.js";
import { pathLength } from "../../../../protocol/strokes.js";
import { era, request, state } from "../model/connection.js";
import { attempt, notice } from "../model/notices.js";
import { followDrag } from "./drag.js";
import { Trail } from "./trail.js";

const rightButton = 2;
/** A press that moves less than this is a click. */
const clickPx = 12;

/**
 * A hook sees every stroke, also one that it lets through to the page. So the page takes strokes
 * only while there is none, and no stroke fires twice.
 */
function pageTakesStrokes(): boolean {
  const input = state.peek()?.input;
  return era.peek() > 0 && input?.backend === "none" && !input.paused;
}

/** Sends right-drags in the page to the service's recognizer. */
export function PageStrokes(): JSX.Element | null {
  const [points, setPoints] = useState<Points | null>(null);

  useLayoutEffect(() => {
    // Some systems open the context menu at the press, and others after the release.
    let taken = false;
    function onPress(event: MouseEvent): void {
      const modified = event.shiftKey || event.ctrlKey || event.altKey || event.metaKey;
      const onPad = event.target instanceof Element && event.target.closest(".pad");
      taken = event.button === rightButton && !modified && !onPad && pageTakesStrokes();
      if (taken) followDrag(event, { move: setPoints, end });
    }
    function end(stroke: Points | null): void {
      setPoints(null);
      if (!stroke || !pageTakesStrokes()) return;
      if (pathLength(stroke) >= clickPx) attempt(request("stroke.submit", { points: stroke }));
      else notice.value = { text: "Shift+right-click opens the browser's menu", tone: "plain" };
    }
    function onMenu(event: MouseEvent): void {
      if (!taken) return;
      taken = false;
      event.preventDefault();
      event.stopPropagation();
    }
    addEventListener("mousedown", onPress, true);
    addEventListener("contextmenu", onMenu, true);
    return () => {
      removeEventListener("mousedown", onPress, true);
      removeEventListener("contextmenu", onMenu, true);
    };
  }, []);

  return points && <Trail points={points} />;
}
