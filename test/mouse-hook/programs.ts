import { execFileSync, spawn } from "node:child_process";
import { on, once } from "node:events";
import { onTestFinished } from "vitest";
import { type App, type Desktop, Probe, startDesktop } from "../../bench/desktop/index.js";
import { scratchFolder } from "../support/instance.js";

/** For `expect.poll`: the limit only bounds a failure. */
export const PATIENT = { timeout: 30_000, interval: 10 };

const environment = (display: string) => ({
  PATH: process.env.PATH,
  DISPLAY: display,
  DBUS_SYSTEM_BUS_ADDRESS: "disabled:",
  DBUS_SESSION_BUS_ADDRESS: "disabled:",
});

export function run({ display }: Desktop, command: string, args: string[], input = "") {
  return execFileSync(command, args, { env: environment(display), input, encoding: "utf8" });
}

/** Starts a program that ends with the test. */
export function launch({ display }: Desktop, command: string, args: string[] = [], env = {}) {
  const child = spawn(command, args, {
    env: { ...environment(display), HOME: scratchFolder(), ...env },
    stdio: ["ignore", "pipe", "ignore"],
  });
  // Chromium's helpers outlive its exit and still write to the profile, but they hold its stdout.
  const closed = once(child, "close");
  const stop = async () => {
    child.kill();
    await closed;
  };
  onTestFinished(stop);
  return { child, stop };
}

/** A desktop under openbox. `prepare` runs before the window manager starts. */
export async function startOpenbox(prepare?: (desktop: Desktop) => void) {
  const desktop = await startDesktop({ bare: true });
  onTestFinished(() => desktop.stop());
  prepare?.(desktop);
  const { child } = launch(desktop, "openbox", ["--sm-disable", "--startup", "echo ready"]);
  for await (const [text] of on(child.stdout, "data")) if (/^ready$/m.test(text)) break;
  return {
    ...desktop,
    async openApp(app: App) {
      const probe = new Probe(desktop.display);
      onTestFinished(() => probe.stop());
      await probe.openApp(app);
      return probe;
    },
  };
}
