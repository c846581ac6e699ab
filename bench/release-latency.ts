import { fork } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { Subscription } from "../src/transport/subscription.js";
import { type Desktop, line } from "./desktop/index.js";
import { type Percentiles, percentiles } from "./percentiles.js";
import { bareEnvironment, end, ready, type ScratchService } from "./scratch-service.js";

const warmUpStrokes = 30;
const strokes = 300;
/** Lets the work that follows one stroke finish before the other contender's begins. */
const settleMs = 10;

/**
 * Milliseconds from button release to a subscriber, for flickmux and for the bare listener. Each has
 * a display of its own, and they take turns so that both see the same machine.
 */
export async function measureReleaseLatency(
  service: ScratchService,
  ours: Desktop,
  theirs: Desktop,
): Promise<{ flickmux: Percentiles; bareListener: Percentiles }> {
  const arrivals = new EventEmitter();
  const subscribe = (endpoint: string, topic: string): Subscription<{ topic: string }> =>
    new Subscription(endpoint, topic, () => arrivals.emit(topic, process.hrtime.bigint()));

  async function time(desktop: Desktop, topic: string): Promise<number> {
    await desktop.mouse.drag(line([200, 400], [500, 400], 3), { stepMs: 6 });
    const [[arrivedAt], releasedAt] = await Promise.all([
      once(arrivals, topic, { signal: AbortSignal.timeout(10_000) }),
      desktop.mouse.release(),
    ]);
    await delay(settleMs);
    return Number(arrivedAt - releasedAt) / 1e6;
  }

  const { gestures } = service.client.connection;
  const recognized = subscribe(gestures, "gesture.recognized");
  const released = subscribe(`${gestures}-bare`, "released");
  const listener = fork(
    new URL("./bare-listener.js", import.meta.url),
    [`${gestures}-bare`, released.marker],
    { env: bareEnvironment(theirs.display), stdio: ["ignore", "ignore", "ignore", "ipc"] },
  );
  try {
    await ready(listener);
    await service.client.request("subscription.wait", {
      socket: "gestures",
      marker: recognized.marker,
    });
    const flickmux: number[] = [];
    const bareListener: number[] = [];
    for (let stroke = 0; stroke < warmUpStrokes + strokes; stroke++) {
      flickmux.push(await time(ours, "gesture.recognized"));
      bareListener.push(await time(theirs, "released"));
    }
    return {
      flickmux: percentiles(flickmux.slice(warmUpStrokes)),
      bareListener: percentiles(bareListener.slice(warmUpStrokes)),
    };
  } finally {
    recognized.close();
    released.close();
    await end(listener);
  }
}
