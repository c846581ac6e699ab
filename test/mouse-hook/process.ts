import { fork } from "node:child_process";
import { on, once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { type Desktop, type ProbeEvent, startDesktop } from "../../bench/desktop/index.js";
import type { BackendName, MouseHookSettings } from "../../src/input/backends.js";

// The hold is out of reach unless a test asks for it, so that a slow machine changes no result.
export const SETTINGS: MouseHookSettings = {
  trigger: "right",
  startPx: 12,
  sampleIntervalMs: 16,
  minStepPx: 3,
  minLengthPx: 80,
  holdMs: 60_000,
};

/** A hook in a process of its own, which ends with the test. */
export function spawnMouseHook(
  backend: BackendName,
  display: string | undefined,
  settings: Partial<MouseHookSettings> = {},
  env: NodeJS.ProcessEnv = {},
) {
  const child = fork(
    new URL("child.mjs", import.meta.url),
    [backend, JSON.stringify({ ...SETTINGS, ...settings })],
    { env: { ...process.env, ...env, DISPLAY: display }, execArgv: [], serialization: "advanced" },
  );
  const messages = on(child, "message", { close: ["close"] });
  const exited = once(child, "exit").then(([code, signal]) => code ?? signal);
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  const nextOfAny = async () => (await messages.next()).value?.[0];
  /** The next message that is not progress. */
  const next = async () => {
    let message = await nextOfAny();
    while (message?.type === "progress") message = await nextOfAny();
    return message;
  };
  const threads = () =>
    readdirSync(`/proc/${child.pid}/task`).map((id) =>
      readFileSync(`/proc/${child.pid}/task/${id}/status`, "utf8"),
    );
  return {
    child,
    next,
    nextOfAny,
    /** Resolves with the events that came before the call had taken effect. */
    async call(method: "setPaused" | "setFrontEndFocused", value: boolean) {
      child.send({ type: "call", method, value });
      const events = [];
      for (let event = await next(); event.type !== "called"; event = await next())
        events.push(event);
      return events;
    },
    /** How often the hook thread has gone to sleep. */
    sleeps() {
      const status = threads().find((text) => /Name:\sflickmux-hook/.test(text));
      return Number(/^voluntary_ctxt_switches:\s(\d+)/m.exec(status ?? "")?.[1]);
    },
    async configure(changes: Partial<MouseHookSettings>, recognizer = {}) {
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

export async function startMouseHook(
  backend: BackendName,
  settings: Partial<MouseHookSettings> = {},
) {
  const desktop = await startDesktop();
  onTestFinished(() => desktop.stop());
  const hook = spawnMouseHook(backend, desktop.display, settings);
  expect(await hook.next()).toEqual({ type: "ready" });
  return { ...desktop, hook };
}

/** Presses the keys in order, does something, and lets them go. */
export async function holding(
  { key }: Desktop,
  codes: number[],
  meanwhile?: () => Promise<unknown>,
) {
  for (const code of codes) await key(code, true);
  await meanwhile?.();
  for (const code of [...codes].reverse()) await key(code, false);
}

/** The hook replays in order, so once this click has come, nothing is still on its way. */
export async function expectNothingMore({ mouse, probe }: Desktop) {
  await mouse.click([7, 7]);
  expect(await probe.take(2)).toEqual(click(3, 7, 7));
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
