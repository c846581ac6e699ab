import { useLayoutEffect, useState } from "preact/hooks";
import type { Points } from "../../../../client/index.js";
import { era, gestures, ignoreFailure, request } from "../model/connection.js";
import { attempt } from "../model/notices.js";

/** Someone who has not touched the recorder for this long has forgotten it. */
const patienceMs = 60_000;

/**
 * Makes every stroke on the desktop a sample, which turns all gestures off. So it lasts only while
 * the user is at the page: it ends with the focus, or after a while, and a click or key resumes it.
 */
export function useRecording(onStroke: (points: Points) => void): boolean {
  const [isOn, setOn] = useState(document.hasFocus());

  useLayoutEffect(() => {
    const over = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const rest = (): void => setOn(false);
    function wait(): void {
      clearTimeout(timer);
      timer = setTimeout(rest, patienceMs);
    }
    function attend(): void {
      wait();
      setOn(document.hasFocus());
    }
    for (const type of ["focus", "click", "keydown"]) addEventListener(type, attend, over);
    addEventListener("blur", rest, over);
    // A sample may still be on its way as the recording ends, and must not begin it again.
    const stop = gestures.on(({ topic }) => topic === "gesture.recorded" && wait());
    attend();
    return () => {
      over.abort();
      stop();
      clearTimeout(timer);
    };
  }, []);

  // Not after the next paint, which a page that has just been hidden does not get.
  useLayoutEffect(() => {
    if (!era.value || !isOn) return;
    attempt(request("recording.set", { on: true }));
    const stop = gestures.on(({ topic, payload }) => {
      if (topic === "gesture.recorded") onStroke(payload.points);
    });
    return () => {
      stop();
      request("recording.set", { on: false }).catch(ignoreFailure);
    };
  }, [era.value, isOn]);

  return isOn;
}
