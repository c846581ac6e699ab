import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import type { Desktop } from "./desktop/index.js";
import type { ScratchService } from "./scratch-service.js";

export interface RestCost {
  /** PSS: a page that processes share is divided among them. */
  proportionalMiB: number;
  /** Node's own code is counted once for each process. */
  residentMiB: number;
  /** The part that is not mapped from files. */
  privateMiB: number;
  cpuPercentStill: number;
  cpuPercentMoving: number;
}

/** The service tidies its heap a while after the last activity; rest begins after that. */
export const settleMs = 20_000;
const windowMs = 5000;

/** The folders in /proc of all that flickmux runs for this home, the agents aside. */
export function ownProcesses(home: string): string[] {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const variables = readFileSync(`/proc/${pid}/environ`, "utf8").split("\0");
      const isAgent = variables.some((variable) => variable.startsWith("FLICKMUX_AGENT="));
      return variables.includes(`FLICKMUX_HOME=${home}`) && !isAgent ? `/proc/${pid}` : [];
    } catch {
      return [];
    }
  });
}

/** What all of flickmux's processes together cost while nothing happens. */
export async function measureRest({ home }: ScratchService, desktop: Desktop): Promise<RestCost> {
  const total = (read: (process: string) => number): number =>
    ownProcesses(home).reduce((sum, process) => sum + read(process), 0);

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
    proportionalMiB: total((process) => memoryMiB(process, "Pss")),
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

/** Resident memory: now, at its highest, only what is not mapped from files, or its fair share. */
export function memoryMiB(process: string, field: "VmRSS" | "VmHWM" | "RssAnon" | "Pss"): number {
  const status = readFileSync(`${process}/${field === "Pss" ? "smaps_rollup" : "status"}`, "utf8");
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
}
