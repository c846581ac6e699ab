// `flickmux bench`. Every stroke is drawn on a private Xvfb, never on the user's desktop.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { toFailure } from "../src/protocol/errors.js";
import { type Desktop, startDesktop } from "./desktop/index.js";
import { measureFrontEnd, measureRestart } from "./front-end.js";
import { KeyContender, keyBindings } from "./key-latency.js";
import type { Percentiles } from "./percentiles.js";
import { measurePrinting } from "./printing.js";
import { measureRecognition } from "./recognition/latency.js";
import { Contender, Subscriber } from "./release-latency.js";
import { measureRest, type RestCost } from "./rest.js";
import { flood, type ScratchService, startScratchService } from "./scratch-service.js";

const { json } = parseArgs({ options: { json: { type: "boolean" } } }).values;
const results: Record<string, unknown> = {};
const started: { stop(): Promise<void> }[] = [];

function say(line: string): void {
  if (!json) console.log(line);
}

function row(label: string, { p50, p99 }: Percentiles, unit: string, bare?: Percentiles): void {
  const ratios = bare
    ? `   ${(p50 / bare.p50).toFixed(2)}× and ${(p99 / bare.p99).toFixed(2)}× the bare listener`
    : "";
  say(`${label.padEnd(40)} p50 ${p50.toFixed(3)} ${unit}   p99 ${p99.toFixed(3)} ${unit}${ratios}`);
}

async function keep<Part extends { stop(): Promise<void> }>(
  starting: Promise<Part>,
): Promise<Part> {
  const part = await starting;
  started.push(part);
  return part;
}

async function stopAll(): Promise<void> {
  for (const part of started.splice(0).reverse()) await part.stop();
}

async function measureOnDesktop(): Promise<void> {
  const ours = await keep(startDesktop());
  const theirs = await keep(startDesktop());
  const prepare = (home: string): void =>
    writeFileSync(join(home, "gestures.json"), JSON.stringify({ bindings: keyBindings }));
  const service = await keep(startScratchService(ours.display, { prepare }));

  results.rest = await rest("with two agents started", service, ours);

  const key = new KeyContender(ours);
  const subscriber = await keep(Subscriber.toFlickmux(service, ours));
  const bare = await keep(Subscriber.toBareListener(service, theirs));
  const { toKey, ...latency } = await Contender.race({
    flickmux: subscriber,
    bareListener: bare,
    toKey: key,
  });
  const ratio = ({ p50 }: Percentiles): number => p50 / latency.bareListener.p50;
  results.releaseToSubscriberMs = { ...latency, ratio: ratio(latency.flickmux) };
  row("Release to subscriber, bare uiohook-napi", latency.bareListener, "ms");
  row("Release to subscriber, flickmux", latency.flickmux, "ms", latency.bareListener);
  row("Release to a key in an application", toKey, "ms", latency.bareListener);

  const { switchRepaint, echo } = await measureFrontEnd(service, ours);
  Object.assign(results, { releaseToRepaintMs: switchRepaint, keyToEchoMs: echo });
  row("Release to the next agent repainted", switchRepaint, "ms");
  row("Key to echo, flickmux", echo.flickmux, "ms");
  if (echo.tmux) row("Key to echo, tmux", echo.tmux, "ms");
  say(
    echo.tmux
      ? `  flickmux takes ${(echo.flickmux.p50 / echo.tmux.p50).toFixed(2)}× as long at p50.`
      : "  tmux is not installed, so there is nothing to compare that with.",
  );

  results.restAfterUse = await rest("after the strokes and keys", service, ours);

  // Last, since a flood leaves its mark on the memory.
  await flood(service);
  const { flooded } = await Contender.race({ flooded: key });
  results.releaseToKeyMs = {
    idle: toKey,
    flooded,
    ratio: ratio(toKey),
    floodedRatio: ratio(flooded),
  };
  row("Release to a key, while an agent floods", flooded, "ms", latency.bareListener);

  await stopAll();
  const { display } = await keep(startDesktop());
  const restart = await measureRestart(await keep(startScratchService(display)));
  results.restartToRepaintMs = restart;
  row("Restart to a terminal that is live again", restart, "ms");
}

async function printing(): Promise<void> {
  const seconds = await measurePrinting();
  results.printingSeconds = seconds;
  for (const [kind, { flickmux, tmux }] of Object.entries(seconds)) {
    const beside = tmux ? `   tmux ${tmux.toFixed(2)} s   ${(flickmux / tmux).toFixed(2)}×` : "";
    say(`${`Printing 50 MB of ${kind}`.padEnd(40)} ${flickmux.toFixed(2)} s${beside}`);
  }
}

async function rest(when: string, service: ScratchService, desktop: Desktop): Promise<RestCost> {
  const cost = await measureRest(service, desktop);
  say(
    `At rest ${when}, all processes: ${cost.proportionalMiB.toFixed(1)} MiB PSS ` +
      `(${cost.residentMiB.toFixed(1)} resident, ${cost.privateMiB.toFixed(1)} private), ${cost.cpuPercentStill.toFixed(3)}% CPU, ` +
      `${cost.cpuPercentMoving.toFixed(3)}% while the pointer moves.`,
  );
  return cost;
}

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => stopAll().then(() => process.exit(1)));
}

const recognition = measureRecognition();
results.recognitionMicroseconds = recognition;
row("Recognition alone", recognition, "µs");
try {
  await measureOnDesktop();
  await stopAll();
  await printing();
} catch (error) {
  results.error = toFailure(error);
  console.error(`The measurements on a display did not run: ${toFailure(error).message}`);
  process.exitCode = 1;
} finally {
  await stopAll();
}
if (json) console.log(JSON.stringify(results));
