// The figures of `npm run bench:stalls`: the longest that a request waits while the service does
// something large. `--build FOLDER` measures another checkout, and `--only PATTERN` some of the cases.
import { fork } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs } from "node:util";
import { columns } from "../../src/cli/output.js";
import { hasCode } from "../../src/protocol/errors.js";
import { end, ready, startScratchService } from "../scratch-service.js";
import { casesFor } from "./cases.js";
import { writeLargeHome } from "./data.js";

const allowedMs = 50;
const worstShown = 5;
/** Work that a case leaves for later counts towards it. */
const settleMs = 200;

const { values } = parseArgs({ options: { build: { type: "string" }, only: { type: "string" } } });
const cli = values.build && resolve(values.build, "dist/src/cli/main.js");
const row = (label: string, ...cells: string[]): void =>
  console.log(label.padEnd(50) + cells.map((cell) => cell.padStart(14)).join(""));

const service = await startScratchService(null, { count: 0, prepare: writeLargeHome, cli });
const pinger = fork(new URL("pinger.js", import.meta.url), [service.home]);
async function longestWait(): Promise<number> {
  pinger.send("report");
  return (await once(pinger, "message"))[0];
}

const waits: { label: string; waitedMs: number }[] = [];
try {
  await ready(pinger);
  console.log(`It started in ${service.startUpMs.toFixed(0)} ms, with any migration.\n`);
  row("ms", "longest wait", "whole case");
  for (const [label, run] of Object.entries(casesFor(service))) {
    if (!new RegExp(values.only ?? "", "i").test(label)) continue;
    await longestWait();
    const startedAt = performance.now();
    try {
      await run();
    } catch (error) {
      if (!hasCode(error, "unknown_method")) throw error;
      row(label, "not offered");
      continue;
    }
    const tookMs = performance.now() - startedAt;
    await delay(settleMs);
    const waitedMs = await longestWait();
    row(label, waitedMs.toFixed(0), tookMs.toFixed(0), waitedMs > allowedMs ? "too long" : "");
    waits.push({ label, waitedMs });
  }
  const over = waits.filter(({ waitedMs }) => waitedMs > allowedMs).length;
  const worst = waits.toSorted((a, b) => b.waitedMs - a.waitedMs).slice(0, worstShown);
  const rows = worst.map(({ label, waitedMs }) => [label, waitedMs.toFixed(0)]);
  console.log(`\n${columns([["The worst cases", "longest wait, ms"], ...rows])}`);
  console.log(`${over} of ${waits.length} cases kept a request waiting over ${allowedMs} ms.`);
  if (over > 0) process.exitCode = 1;
} finally {
  await end(pinger);
  await service.stop();
}
