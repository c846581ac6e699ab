import { randomUUID } from "node:crypto";
import { type FileHandle, open, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { wordsToSetApart } from "../platform/apart.js";
import { resolvePaths } from "../platform/paths.js";
import { type Exit, lastOf, whyFailed } from "../platform/run-failure.js";
import { limits } from "../protocol/limits.js";
import type { ActionDefinition } from "./action.js";
import { commandFor, locate, start } from "./command.js";
import type { Started } from "./run.js";

/** These would tell a terminal that it is inside flickmux. */
const ofService = /^FLICKMUX_(CONNECTION|NODE)$/;

/** Opens a program and leaves it running. An end within its first seconds is reported as `run`'s. */
export const launch = {
  isAtDesk: true,
  async run(context, action): Promise<Started> {
    const { workspace, publish, shutdown } = context;
    const passed = Object.entries(context.env).filter(([name]) => !ofService.test(name));
    const toOpen = commandFor(context, action, Object.fromEntries(passed));
    await locate(toOpen);
    const before = await wordsToSetApart({ cwd: toOpen.cwd, env: toOpen.env });

    const runId = randomUUID();
    const log = await namelessFile(runId);
    const stdio = ["ignore" as const, log.fd, log.fd];
    const child = await start(toOpen, { detached: true, stdio }, before).catch(async (error) => {
      await log.close();
      throw error;
    });
    child.unref();
    const exited = new Promise<Exit>((resolve) => {
      child.on("exit", (code, signal) => resolve({ code, signal }));
    });

    const failed: Started["failed"] = new Promise((resolve) => {
      async function watch(): Promise<void> {
        const exit = await Promise.race([
          exited,
          delay(limits.launchWatchMs, null, { ref: false }),
        ]);
        if (!exit || shutdown.aborted) return;
        const { command } = action;
        const { size } = await log.stat();
        const truncated = size > limits.runOutputChars;
        const reason = whyFailed(toOpen.program, exit);
        if (reason) {
          const tail = await textAt(log, Math.max(0, size - limits.runOutputChars));
          const failure = { runId, command, reason, lastOutput: lastOf(tail) };
          publish("run.failed", failure, workspace.scope());
          resolve(failure);
        }
        const result = {
          code: exit.code,
          timedOut: false,
          output: await textAt(log, 0),
          truncated,
        };
        publish("run.finished", { command, ...result, runId }, workspace.scope());
      }
      watch()
        .finally(() => log.close())
        .catch(console.error);
    });
    return { message: `Opened ${toOpen.program}`, runId, failed };
  },
} satisfies ActionDefinition<"launch">;

/** For its output. A pipe would kill the program once nobody reads; this goes when it ends. */
async function namelessFile(name: string): Promise<FileHandle> {
  const path = join(resolvePaths().stateDir, `${name}.log`);
  const file = await open(path, "ax+", 0o600);
  await rm(path, { force: true });
  return file;
}

async function textAt(file: FileHandle, position: number): Promise<string> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(limits.runOutputChars), { position });
  return buffer.toString("utf8", 0, bytesRead);
}
