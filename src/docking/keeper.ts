import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { applyDisplay } from "../platform/display.js";
import { besideAddon } from "../platform/installation.js";
import type { Display } from "../protocol/display.js";

/** After this it goes on by itself: a frozen display must not hold up a stop. */
const closeMs = 3000;

export type News = "focused" | "closed" | "lost" | "hostless";

/** One run of the program that holds the windows. native/dock/main.cpp lists its orders. */
export class Keeper {
  /** Settles when it has gone, and every window has been given back. */
  readonly ended: Promise<unknown>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #unanswered: (() => void)[] = [];

  constructor(
    readonly display: Display,
    onNews: (news: News, window: number) => void,
  ) {
    const env = { ...process.env };
    applyDisplay(env, display);
    // In a group of its own, it outlives whatever ends the service's.
    const child = spawn(besideAddon("flickmux_dock"), { env, detached: true });
    this.#child = child;
    this.ended = new Promise((resolve) => child.on("close", resolve));
    child.on("error", (error) => console.error(`Cannot dock windows: ${error.message}`));
    child.stdin.on("error", () => {});
    createInterface(child.stderr).on("line", (line) => console.error(`Docking: ${line}`));
    createInterface(child.stdout).on("line", (line) => {
      const [word, window] = line.split(" ");
      if (word === "done") this.#unanswered.shift()?.();
      else onNews(word as News, Number(window));
    });
    void this.ended.then(() => {
      for (const answer of this.#unanswered.splice(0)) answer();
    });
  }

  /** Resolves once it and all earlier orders have been carried out. */
  order(line: string): Promise<void> {
    this.#child.stdin.write(`${line}\n`);
    return new Promise((resolve) => this.#unanswered.push(resolve));
  }

  async close(): Promise<void> {
    this.#child.stdin.end();
    await Promise.race([this.ended, delay(closeMs, null, { ref: false })]);
  }
}
