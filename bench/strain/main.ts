// The figures of `npm run soak`: the service under a flood, and at ten times the usual size.
import { columns } from "../../src/cli/output.js";
import { startDesktop } from "../desktop/index.js";
import { measureFlood } from "./flood.js";
import { measureScale } from "./scale.js";

const row = (label: string, before: number, after: number): string[] => [
  label,
  ...[before, after, after / before].map((figure) => figure.toFixed(2)),
];

const desktop = await startDesktop();
try {
  const { idle, flooded, floodMBPerSecond, peakMiB } = await measureFlood(desktop);
  console.log(
    columns([
      ["ms", "idle", "flooded", "ratio"],
      row("Release to subscriber, p50", idle.gesture.p50, flooded.gesture.p50),
      row("Control request, p99", idle.control.p99, flooded.control.p99),
    ]),
  );
  console.log(
    `The flood ran at ${floodMBPerSecond.toFixed(1)} MB/s, and the peaks of all processes add up to ${peakMiB.toFixed(0)} MiB.\n`,
  );

  const usual = await measureScale(desktop, { agents: 3, gestures: 100, messages: 10_000 });
  const large = await measureScale(desktop, { agents: 30, gestures: 1000, messages: 100_000 });
  const rows = Object.entries(usual).map(([label, ms]) =>
    row(label, ms, large[label] ?? Number.NaN),
  );
  console.log(columns([["ms", "usual", "ten times", "ratio"], ...rows]));
} finally {
  await desktop.stop();
}
