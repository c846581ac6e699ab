// This build beside another: `npm run bench:compare -- CHECKOUT`, where CHECKOUT has been built.
import { resolve } from "node:path";
import { startDesktop } from "./desktop/index.js";
import { attach, measureFrontEnd, raceEchoes } from "./front-end.js";
import { measureRest } from "./rest.js";
import { cliPath, startScratchService } from "./scratch-service.js";

const [checkout, only] = process.argv.slice(2);
if (!checkout) throw new Error("Name the folder of the build to compare with.");
const builds = [cliPath, resolve(checkout, "dist/src/cli/main.js")];

function say(what: string, [ours = 0, theirs = 0]: number[]): void {
  const figures = `this build ${ours.toFixed(3)}, the other ${theirs.toFixed(3)}`;
  console.log(`${what.padEnd(32)} ${figures}   ${(ours / theirs).toFixed(2)}×`);
}

async function compareEchoes(): Promise<void> {
  const services = await Promise.all(builds.map((cli) => startScratchService(null, { cli })));
  const terminals = await Promise.all(services.map(attach));
  const echoes = await raceEchoes(terminals, 1000).finally(async () => {
    for (const part of [...terminals, ...services]) await part.stop();
  });
  for (const at of ["p50", "p99"] as const)
    say(
      `Key to echo, ${at} ms`,
      echoes.map((echo) => echo[at]),
    );
}

/** One at a time, or they would share Node's pages with each other. */
async function memoryAfterUse(cli: string): Promise<number> {
  const desktop = await startDesktop();
  const service = await startScratchService(desktop.display, { cli });
  try {
    await measureFrontEnd(service, desktop);
    return (await measureRest(service, desktop)).proportionalMiB;
  } finally {
    await service.stop();
    await desktop.stop();
  }
}

if (only !== "memory") await compareEchoes();
if (only !== "echo") {
  const memory: number[] = [];
  for (const cli of builds) memory.push(await memoryAfterUse(cli));
  say("At rest after use, PSS MiB", memory);
}
