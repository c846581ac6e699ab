// Tells the service where this page shows desktop agents, whose windows are docked there.
import { computed, effect } from "@preact/signals";
import type { RequestOf } from "../../../../client/index.js";
import { era, ignoreFailure, request, state } from "../model/connection.js";

type Report = RequestOf<"areas.set">;

/** Each has the agent's id as its value. */
const rooms = "[data-docks]";

function measure(): Report {
  const pixels = (length: number): number => Math.max(Math.round(length * devicePixelRatio), 0);
  // Unlike innerWidth, it is not rounded under a zoom.
  const page = visualViewport ?? { width: innerWidth, height: innerHeight };
  const isCovered = document.hidden || document.querySelector("dialog[open]") !== null;
  const areas = [...(isCovered ? [] : document.querySelectorAll<HTMLElement>(rooms))].map(
    (room) => {
      const box = room.getBoundingClientRect();
      const [left, top] = [pixels(box.left), pixels(box.top)];
      const [width, height] = [pixels(box.right) - left, pixels(box.bottom) - top];
      return { agent: room.dataset.docks ?? "", left, top, width, height };
    },
  );
  return {
    workspace: state.peek()?.workspace,
    unit: "pixel",
    view: { width: pixels(page.width), height: pixels(page.height) },
    areas: areas.filter(({ width, height }) => width > 0 && height > 0),
  };
}

/** Reports until the function that it returns is called. */
function keepReporting(): () => void {
  let reported = "";
  let observed: Element[] = [];
  function report(): void {
    const now = [...document.querySelectorAll(rooms)];
    for (const room of observed) if (!now.includes(room)) sizes.unobserve(room);
    for (const room of now) if (!observed.includes(room)) sizes.observe(room);
    observed = now;
    const next = measure();
    if (JSON.stringify(next) === reported) return;
    reported = JSON.stringify(next);
    request("areas.set", next).catch(ignoreFailure);
  }
  const sizes = new ResizeObserver(report);
  // A terminal's rows change all the time, and move nothing.
  const content = new MutationObserver((changes) => {
    if (changes.some(({ target }) => !(target as Element).closest(".xterm"))) report();
  });
  content.observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["open", "data-docks"],
  });
  const listening = new AbortController();
  for (const type of ["resize", "visibilitychange"])
    addEventListener(type, report, { signal: listening.signal, capture: true });
  report();
  return () => {
    sizes.disconnect();
    content.disconnect();
    listening.abort();
  };
}

export function reportAreas(): void {
  const isWanted = computed(() => state.value?.agents.some(({ kind }) => kind === "desktop"));
  effect(() => (era.value && isWanted.value ? keepReporting() : undefined));
}
