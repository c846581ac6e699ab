import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import which from "which";
import { limits } from "../src/client/index.js";
import { type Desktop, line } from "./desktop/index.js";
import { type Percentiles, percentiles } from "./percentiles.js";
import type { ScratchService } from "./scratch-service.js";
import { WatchedTerminal } from "./watched-terminal.js";

export interface FrontEndLatency {
  switchRepaint: Percentiles;
  echo: { flickmux: Percentiles; tmux: Percentiles | null };
}

const switches = 100;
const restarts = 10;
/** A fast typist's pace. */
const betweenKeysMs = 15;

const elapsedMs = (from: bigint, to: bigint): number => Number(to - from) / 1e6;
/** A character that is nowhere on the screen yet, so that only its echo can match. */
const freshKey = (count: number): string => String.fromCodePoint(0x4e00 + count);

/** The terminal front end, showing the first agent. */
export async function attach({ client, cli, home, env }: ScratchService): Promise<WatchedTerminal> {
  await client.request("agent.switch", { agent: "one" });
  const terminal = new WatchedTerminal([process.execPath, cli], home, env);
  await terminal.prints("[1 one]").catch(async (error: unknown) => {
    await terminal.stop();
    throw error;
  });
  return terminal;
}

/** A tmux of its own that runs `command`, with as much scrollback as ours. Null if none is installed. */
export async function openTmux(
  { home, env }: ScratchService,
  command: string,
): Promise<WatchedTerminal | null> {
  const program = which.sync("tmux", { nothrow: true });
  if (!program) return null;
  const settings = join(home, "tmux.conf");
  writeFileSync(
    settings,
    `set -g history-limit ${limits.scrollbackLines}\nset -g destroy-unattached on\n`,
  );
  const args = ["-u", "-S", join(home, `tmux-${randomUUID().slice(0, 8)}`), "-f", settings];
  const terminal = new WatchedTerminal(
    [program, ...args, "new", `echo started; ${command}`],
    home,
    env,
  );
  await terminal.prints("started");
  return terminal;
}

/** Milliseconds until the terminal front end has written the answer to a swipe, and to a key. */
export async function measureFrontEnd(
  service: ScratchService,
  desktop: Desktop,
): Promise<FrontEndLatency> {
  const ours = await attach(service);
  const tmux = await openTmux(service, "cat");
  try {
    const repaints: number[] = [];
    for (let count = 0; count < switches; count++) {
      await desktop.mouse.drag(line([200, 400], [500, 400], 3), { stepMs: 10 });
      const painted = ours.prints(count % 2 === 0 ? "end-of-two" : "end-of-one");
      repaints.push(elapsedMs(await desktop.mouse.release(), await painted));
    }
    const [flickmux, theirs = null] = await raceEchoes(tmux ? [ours, tmux] : [ours]);
    return {
      switchRepaint: percentiles(repaints),
      echo: { flickmux: flickmux as Percentiles, tmux: theirs },
    };
  } finally {
    await Promise.all([ours.stop(), tmux?.stop()]);
  }
}

export async function raceEchoes(terminals: WatchedTerminal[], keys = 300): Promise<Percentiles[]> {
  return (await echoesInTurn(terminals, keys)).map(percentiles);
}

/** Milliseconds from each key to its echo, for each terminal. They take turns. */
export async function echoesInTurn(
  terminals: WatchedTerminal[],
  keys: number,
): Promise<number[][]> {
  const echoes = terminals.map((): number[] => []);
  for (let count = 0; count < keys; count++) {
    for (const [index, terminal] of terminals.entries()) {
      await delay(betweenKeysMs);
      const echoed = terminal.prints(freshKey(count));
      echoes[index]?.push(elapsedMs(terminal.type(freshKey(count)), await echoed));
    }
  }
  return echoes;
}

/**
 * Milliseconds from starting `flickmux restart` until an attached terminal shows a key that was
 * typed in the outage. The service's client is closed by it.
 */
export async function measureRestart(service: ScratchService): Promise<Percentiles> {
  const { cli, home: cwd, env } = service;
  const terminal = await attach(service);
  const times: number[] = [];
  try {
    for (let count = 0; count < restarts; count++) {
      const startedAt = process.hrtime.bigint();
      const command = promisify(execFile)(process.execPath, [cli, "restart"], { cwd, env });
      await terminal.prints("Your keys are kept");
      const key = freshKey(10_000 + count);
      const echoed = terminal.prints(key);
      terminal.type(key);
      times.push(elapsedMs(startedAt, await echoed));
      await command;
    }
    return percentiles(times);
  } finally {
    await terminal.stop();
  }
}
