import { realpathSync, writeFileSync } from "node:fs";
import { loadGestures } from "../../src/config/gestures.js";
import { toSample } from "../../src/gestures/recognizer.js";
import { resolvePaths } from "../../src/platform/paths.js";
import { strokeAlong } from "../../src/protocol/outlines.js";
import { Database } from "../../src/store/database.js";
import { History, newSession } from "../../src/store/history.js";
import { type Desktop, line, type Position } from "../desktop/index.js";
import { timed } from "../percentiles.js";
import { type Random, seeded } from "../recognition/random.js";
import { measureGestureLatency } from "../release-latency.js";
import { startScratchService } from "../scratch-service.js";
import { wordsOf } from "../stalls/words.js";

export interface Size {
  agents: number;
  gestures: number;
  messages: number;
}

const turnsPerSession = 50;

function writeGestures(file: string, count: number, random: Random): void {
  const config = loadGestures(file);
  const shape = (): string[] => {
    const corners = Array.from({ length: 5 }, (): Position => [random() * 400, random() * 400]);
    return [0, 1, 2].map(() => {
      const drawn = corners.map(([x, y]): Position => [x + random() * 15, y + random() * 15]);
      const path = drawn.slice(1).flatMap((to, at) => line(drawn[at] ?? to, to, 8));
      return toSample(config, strokeAlong(path.map(([x, y]) => [x, y])));
    });
  };
  const entries = Array.from({ length: count }, (_, index) => [`g${index}`, shape()]);
  writeFileSync(file, JSON.stringify({ gestures: Object.fromEntries(entries) }));
}

/** A turn is two messages: a prompt of 20 words and a reply of 120. */
function writeHistory(file: string, workspace: string, messages: number, random: Random): void {
  const text = wordsOf(random);
  const database = new Database(file);
  const history = new History(database);
  for (let first = 0; first < messages / 2; first += turnsPerSession) {
    const session = newSession({ workspace, agentId: "one" });
    history.makeCurrent(session);
    database.transaction(() => {
      for (let turn = first; turn < first + turnsPerSession; turn++) {
        history.saveTurn({
          ...{ id: `turn-${turn}`, sessionId: session.id, origin: "asked", status: "done" },
          ...{
            prompt: turn === 0 ? "the oldest needle 登录" : text(20),
            reply: `the ${text(120)}`,
          },
          ...{ handOff: null, evidence: "hook", message: null, steps: [] },
          ...{ createdAt: turn, startedAt: turn, endedAt: turn },
        });
      }
    });
  }
  database.close();
}

/** Milliseconds for each everyday thing, at p50, with this much stored and running. */
export async function measureScale(desktop: Desktop, size: Size): Promise<Record<string, number>> {
  const random = seeded(1);
  const service = await startScratchService(desktop.display, {
    count: size.agents,
    prepare(home) {
      const { gesturesFile, databaseFile } = resolvePaths(home);
      writeGestures(gesturesFile, size.gestures, random);
      writeHistory(databaseFile, realpathSync(home), size.messages, random);
    },
  });
  const { client } = service;
  const p50 = async (work: () => Promise<unknown>): Promise<number> => (await timed(21, work)).p50;
  const search = (text: string): Promise<number> =>
    p50(async () => {
      const { hits } = await client.request("history.search", { text });
      if (hits.length === 0) throw new Error(`"${text}" was not found.`);
    });
  try {
    await client.openTerminal({ cols: 120, rows: 40 }, () => {});
    return {
      "Start-up": service.startUpMs,
      "Release to subscriber": (await measureGestureLatency(service, desktop)).p50,
      "Switch, with the new screen": await p50(() =>
        client.request("action.run", { action: "agent.next" }),
      ),
      "List sessions": await p50(() => client.request("history.list", {})),
      "Search, a word in one turn": await search("needle"),
      "Search, a word in every turn": await search("the"),
      "Search, two Chinese characters": await search("登录"),
    };
  } finally {
    await service.stop();
  }
}
