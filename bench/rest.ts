import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import type { Desktop } from "./desktop/index.js";
import type { ScratchService } from "./scratch-service.js";

export interface RestCost {
  residentMiB: number;
  /** The part that is not mapped from files. Node's own code is counted in the rest, twice. */
  privateMiB: number;
  cpuPercentStill: number;
  cpuPercentMoving: number;
}

/** The service tidies its heap a while after the last activity; rest begins after that. */
const settleMs = 20_000;
const windowMs = 5000;

/** What the service and the input process together cost while nothing happens. */
export async function measureRest({ client }: ScratchService, desktop: Desktop): Promise<RestCost> {
  const { input } = await client.request("state.get", {});
  const pids = [client.connection.pid, input.pid];
  const total = (read: (process: string) => number): number =>
    pids.reduce<number>((sum, pid) => sum + read(`/proc/${pid}`), 0);

  async function cpuPercent(meanwhile: (step: number) => Promise<unknown>): Promise<number> {
    const before = total(cpuMs);
    const start = performance.now();
    for (let step = 0; performance.now() - start < windowMs; step++) await meanwhile(step);
    return (100 * (total(cpuMs) - before)) / (performance.now() - start);
  }

  await delay(settleMs);
  return {
    cpuPercentStill: await cpuPercent(() => delay(windowMs)),
    cpuPercentMoving: await cpuPercent((step) =>
      Promise.all([desktop.mouse.move([100 + (step % 1000), 300]), delay(1)]),
    ),
    residentMiB: total((process) => memoryMiB(process, "VmRSS")),
    privateMiB: total((process) => memoryMiB(process, "RssAnon")),
  };
}

/** From the scheduler's nanosecond counts; the 10 ms ticks in `stat` are too coarse for 0.1%. */
function cpuMs(process: string): number {
  return readdirSync(`${process}/task`)
    .map((thread) => readFileSync(`${process}/task/${thread}/schedstat`, "utf8"))
    .reduce((sum, counts) => sum + Number.parseInt(counts, 10) / 1e6, 0);
}

/** Resident memory: now, at its highest, or only what is not mapped from files. */
export function memoryMiB(process: string, field: "VmRSS" | "VmHWM" | "RssAnon"): number {
  const status = readFileSync(`${process}/status`, "utf8");
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
}
