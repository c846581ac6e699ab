import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

export function findTool(): string {
  const root = dirname(createRequire(import.meta.url).resolve("flickmux/package.json"));
  const path = ["build", `prebuilds/${process.platform}-${process.arch}`]
    .map((folder) => join(root, folder, "flickmux_desktop"))
    .find(existsSync);
  if (path === undefined) {
    throw new Error(
      "flickmux_desktop was not built. It needs Linux and the xcb headers: install them and rebuild.",
    );
  }
  return path;
}

interface Waiting {
  resolve(sentAt: bigint): void;
  reject(error: Error): void;
}

/** One running copy of native/tools/desktop.cpp, which documents the commands. */
export class Tool {
  /** Resolves, with the reason, when the tool has exited. */
  readonly ended: Promise<Error>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #waiting: Waiting[] = [];
  #failure: Error | undefined;

  /** `child` may be another program that takes such commands. */
  constructor(
    display: string,
    onEvent?: (words: string[]) => void,
    child = spawn(findTool(), { env: { ...process.env, DISPLAY: display } }),
  ) {
    this.#child = child;
    let log = "";
    this.#child.stderr.setEncoding("utf8").on("data", (text: string) => {
      log += text;
    });
    for (const source of [this.#child, this.#child.stdin]) {
      source.on("error", (error: Error) => {
        log += error.message;
      });
    }
    createInterface(this.#child.stdout).on("line", (line) => {
      if (line.startsWith("done ")) this.#waiting.shift()?.resolve(BigInt(line.slice(5)));
      else onEvent?.(line.split(" "));
    });
    this.ended = new Promise((resolve) => {
      this.#child.once("close", () => {
        this.#failure = new Error(`flickmux_desktop on ${display} has ended. ${log}`.trim());
        for (const waiting of this.#waiting.splice(0)) waiting.reject(this.#failure);
        resolve(this.#failure);
      });
    });
  }

  /** Resolves once the X server has processed the command, with the time at which it was sent. */
  send(command: string): Promise<bigint> {
    if (this.#failure) return Promise.reject(this.#failure);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      this.#child.stdin.write(`${command}\n`);
    });
  }

  async stop(): Promise<void> {
    this.#child.stdin.end();
    await this.ended;
  }
}
