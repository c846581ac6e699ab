import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { ControlSocket } from "../../src/transport/control-socket.js";
import type { Desktop } from "../desktop/index.js";
import { type Percentiles, timed } from "../percentiles.js";
import { measureGestureLatency } from "../release-latency.js";
import { memoryMiB, ownProcesses } from "../rest.js";
import { flood, startScratchService } from "../scratch-service.js";

export interface Responsiveness {
  gesture: Percentiles;
  control: Percentiles;
}

export interface FloodResult {
  idle: Responsiveness;
  flooded: Responsiveness;
  floodMBPerSecond: number;
  peakMiB: number;
}

/** How the service answers while the agent in view prints at full speed to a viewer that has stalled. */
export async function measureFlood(desktop: Desktop): Promise<FloodResult> {
  const service = await startScratchService(desktop.display, { count: 1 });
  const { client } = service;
  const viewer = new ControlSocket(client.connection, () => {});
  const measure = async (): Promise<Responsiveness> => ({
    gesture: await measureGestureLatency(service, desktop),
    control: await timed(
      1000,
      () => client.request("state.get", {}),
      () => delay(5),
    ),
  });
  try {
    // It never grants credit.
    const size = { cols: 120, rows: 40 };
    await viewer.send({ type: "request", id: 1, method: "terminal.open", payload: size });
    const idle = await measure();

    await flood(service);
    const startedAt = performance.now();
    const flooded = await measure();
    const { agents } = await client.request("state.get", {});
    const written = /wchar: (\d+)/.exec(readFileSync(`/proc/${agents[0]?.pid}/io`, "utf8"))?.[1];
    return {
      idle,
      flooded,
      floodMBPerSecond: Number(written) / 1000 / (performance.now() - startedAt),
      peakMiB: ownProcesses(service.home).reduce((sum, own) => sum + memoryMiB(own, "VmHWM"), 0),
    };
  } finally {
    viewer.close();
    await service.stop();
  }
}
