import { fork } from "node:child_process";
import { on, once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { type ProbeEvent, startDesktop } from "../../bench/desktop/index.js";
import type { BackendName, HookSettings } from "../../src/input/backends.js";

// The hold is out of reach unless a test asks for it, so that a slow machine changes no result.
const SETTINGS: HookSettings = {
  trigger: "right",
  startPx: 12,
  sampleIntervalMs: 16,
  minStepPx: 3,
  minLengthPx: 80,
  holdMs: 60_000,
};

/** A hook in a process of its own, which ends with the test. */
export function spawnHook(
  backend: BackendName,
  display: string | undefined,
  settings: Partial<HookSettings> = {},
) {
  const child = fork(
    new URL("child.mjs", import.meta.url),
    [backend, JSON.stringify({ ...SETTINGS, ...settings })],
    { env: { ...process.env, DISPLAY: display }, execArgv: [], serialization: "advanced" },
  );
  const messages = on(child, "message", { close: ["close"] });
  const exited = once(child, "exit").then(([code, signal]) => code ?? signal);
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  const next = async () => (await messages.next()).value?.[0];
  const threads = () =>
    readdirSync(`/proc/${child.pid}/task`).map((id) =>
      readFileSync(`/proc/${child.pid}/task/${id}/status`, "utf8"),
    );
  return {
    child,
    next,
    threads,
    async configure(changes: Partial<HookSettings>, recognizer = {}) {
      child.send({ type: "configure", settings: { ...SETTINGS, ...changes }, recognizer });
      expect(await next()).toEqual({ type: "configured" });
    },
    /** Resolves with the exit code. After "close" the process has to end by itself. */
    end(type: "close" | "exit" = "close") {
      child.send({ type });
      return exited;
    },
    /** Keeps the hook from running, so that it meets all of this input at once. */
    async whileStopped(input: () => Promise<unknown>) {
      child.kill("SIGSTOP");
      await expect.poll(() => threads().every((status) => /State:\sT/.test(status))).toBe(true);
      await input();
      child.kill("SIGCONT");
    },
  };
}

export async function startHook(backend: BackendName, settings: Partial<HookSettings> = {}) {
  const desktop = await startDesktop();
  onTestFinished(() => desktop.stop());
  const hook = spawnHook(backend, desktop.display, settings);
  expect(await hook.next()).toEqual({ type: "ready" });
  return { ...desktop, hook };
}

export const press = (detail: number, x: number, y: number): ProbeEvent => ({
  type: "press",
  detail,
  x,
  y,
});
export const release = (detail: number, x: number, y: number): ProbeEvent => ({
  type: "release",
  detail,
  x,
  y,
});
export const click = (detail: number, x: number, y: number) => [
  press(detail, x, y),
  release(detail, x, y),
];
