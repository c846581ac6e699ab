import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { onTestFinished } from "vitest";

/** Events that are each taken once, in order. */
export class Queue<T> {
  readonly #items: T[] = [];
  #wake = () => {};

  push(item: T) {
    this.#items.push(item);
    this.#wake();
  }

  /** Waits for `count` items and removes them. With no count, removes what has come. */
  async take(count = this.#items.length) {
    while (this.#items.length < count) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    return this.#items.splice(0, count);
  }
}

/** The test's end of stage.mjs, over a pipe, a socket or a serial port. */
export class Remote {
  readonly #output: Writable;
  readonly #pending = new Map();
  readonly #feeds = new Map();
  #lastId = 0;
  #ended = false;

  constructor(input: Readable, output: Writable) {
    this.#output = output.on("error", () => {});
    createInterface(input)
      .on("line", (line) => this.#receive(JSON.parse(line)))
      .on("error", () => {});
    input.on("close", () => {
      this.#ended = true;
      for (const id of this.#pending.keys()) this.#receive({ id, error: "The stage has ended." });
    });
  }

  call(name: string, ...args: unknown[]) {
    if (this.#ended) return Promise.reject(new Error("The stage has ended."));
    const id = ++this.#lastId;
    this.#output.write(`${JSON.stringify({ id, name, args })}\n`);
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  feed(name: string) {
    if (!this.#feeds.has(name)) this.#feeds.set(name, new Queue());
    return this.#feeds.get(name);
  }

  /** Forgets the events of an earlier test, and whoever was waiting for them. */
  reset() {
    this.#feeds.clear();
  }

  #receive({ id, value, error, feed, event }) {
    if (feed) return this.feed(feed).push(event);
    const { resolve, reject } = this.#pending.get(id);
    this.#pending.delete(id);
    if (error === undefined) resolve(value);
    else reject(new Error(error));
  }
}

/** Runs a stage of this folder on this machine, until the test ends. */
export function spawnStage(script: string, env = {}) {
  const child = spawn(process.execPath, [join(import.meta.dirname, script)], {
    env: { ...process.env, ...env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill());
  return new Remote(child.stdout, child.stdin);
}
