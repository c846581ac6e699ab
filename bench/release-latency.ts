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

/** A subscriber that times strokes from their release to its message. */
class Stopwatch {
  readonly subscription: Subscription<{ topic: string }>;
  readonly #arrivals = new EventEmitter();
  readonly #samples: number[] = [];

  constructor(endpoint: string, topic: string) {
    this.subscription = new Subscription(endpoint, topic, () =>
      this.#arrivals.emit("arrival", process.hrtime.bigint()),
    );
  }

  get result(): Percentiles {
    return percentiles(this.#samples.slice(warmUpStrokes));
  }

  async swipe({ mouse }: Desktop): Promise<void> {
    await mouse.drag(line([200, 400], [500, 400], 3), { stepMs: 6 });
    const [[arrivedAt], releasedAt] = await Promise.all([
      once(this.#arrivals, "arrival", { signal: AbortSignal.timeout(10_000) }),
      mouse.release(),
    ]);
    this.#samples.push(Number(arrivedAt - releasedAt) / 1e6);
    await delay(settleMs);
  }
}

/** Milliseconds from button release to a subscriber. `between` runs after each stroke. */
export async function measureGestureLatency(
  { client }: ScratchService,
  desktop: Desktop,
  between?: () => Promise<void>,
): Promise<Percentiles> {
  const watch = new Stopwatch(client.connection.gestures, "gesture.recognized");
  try {
    const { marker } = watch.subscription;
    await client.request("subscription.wait", { socket: "gestures", marker });
    for (let stroke = 0; stroke < warmUpStrokes + strokes; stroke++) {
      await watch.swipe(desktop);
      await between?.();
    }
    return watch.result;
  } finally {
    watch.subscription.close();
  }
}

/**
 * The same for flickmux and for the bare listener. Each has a display of its own, and they take
 * turns so that both see the same machine.
 */
export async function measureReleaseLatency(
  service: ScratchService,
  ours: Desktop,
  theirs: Desktop,
): Promise<{ flickmux: Percentiles; bareListener: Percentiles }> {
  const endpoint = `${service.client.connection.gestures}-bare`;
  const watch = new Stopwatch(endpoint, "released");
  const listener = fork(
    new URL("./bare-listener.js", import.meta.url),
    [endpoint, watch.subscription.marker],
    { env: bareEnvironment(theirs.display), stdio: ["ignore", "ignore", "ignore", "ipc"] },
  );
  try {
    await ready(listener);
    const flickmux = await measureGestureLatency(service, ours, () => watch.swipe(theirs));
    return { flickmux, bareListener: watch.result };
  } finally {
    watch.subscription.close();
    await end(listener);
  }
}
