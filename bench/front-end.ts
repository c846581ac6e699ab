import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import which from "which";
import { type Desktop, line } from "./desktop/index.js";
import { type Percentiles, percentiles } from "./percentiles.js";
import { cliPath, type ScratchService } from "./scratch-service.js";
import { WatchedTerminal } from "./watched-terminal.js";

export interface FrontEndLatency {
  switchRepaint: Percentiles;
  echo: { flickmux: Percentiles; tmux: Percentiles | null };
}

const switches = 100;
const keys = 300;
/** A fast typist's pace. */
const betweenKeysMs = 15;

const elapsedMs = (from: bigint, to: bigint): number => Number(to - from) / 1e6;

/** Milliseconds until the terminal front end has written the answer to a swipe, and to a key. */
export async function measureFrontEnd(
  service: ScratchService,
  desktop: Desktop,
): Promise<FrontEndLatency> {
  const { home, env, client } = service;
  await client.request("agent.switch", { agent: "one" });
  const ours = new WatchedTerminal([process.execPath, cliPath], home, env);
  const tmuxArgs = ["-u", "-S", join(home, "tmux"), "-f", "/dev/null"];
  const tmuxPath = which.sync("tmux", { nothrow: true });
  const tmux = tmuxPath
    ? new WatchedTerminal([tmuxPath, ...tmuxArgs, "new", "echo started; cat"], home, env)
    : null;
  try {
    await Promise.all([ours.prints("end-of-one"), tmux?.prints("started")]);
    const repaints: number[] = [];
    for (let count = 0; count < switches; count++) {
      await desktop.mouse.drag(line([200, 400], [500, 400], 3), { stepMs: 10 });
      const painted = ours.prints(count % 2 === 0 ? "end-of-two" : "end-of-one");
      repaints.push(elapsedMs(await desktop.mouse.release(), await painted));
    }

    const echoes: [number[], number[]] = [[], []];
    for (let count = 0; count < keys; count++) {
      // A character that is nowhere on the screen yet, so that only its echo can match.
      const key = String.fromCodePoint(0x4e00 + count);
      for (const [index, terminal] of [ours, tmux].entries()) {
        if (!terminal) continue;
        await delay(betweenKeysMs);
        const echoed = terminal.prints(key);
        echoes[index]?.push(elapsedMs(terminal.type(key), await echoed));
      }
    }
    return {
      switchRepaint: percentiles(repaints),
      echo: { flickmux: percentiles(echoes[0]), tmux: tmux && percentiles(echoes[1]) },
    };
  } finally {
    if (tmuxPath) spawnSync(tmuxPath, [...tmuxArgs, "kill-server"]);
    await Promise.all([ours.stop(), tmux?.stop()]);
  }
}
