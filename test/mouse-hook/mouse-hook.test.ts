import { execFileSync } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { BUTTON, line } from "../../bench/desktop/index.js";
import { spawnMouseHook, startMouseHook } from "./process.js";

const RIGHT = line([300, 300], [600, 300]);
const UP = line([300, 600], [300, 300]);

describe.runIf(process.platform === "linux").each(["x11", "uiohook"] as const)("%s", (backend) => {
  test.each(["mouse", "xtest"] as const)("recognises a stroke from the %s", async (device) => {
    const { hook, ...desktop } = await startMouseHook(backend);
    await desktop[device].draw(RIGHT);
    const event = await hook.next();
    expect(event).toMatchObject({ type: "stroke", name: "swipe-right", nearest: "swipe-right" });
    expect(event.score).toBeGreaterThan(0.5);
    expect([...event.points.slice(0, 3)]).toEqual([300, 300, 0]);
    expect([...event.points.slice(-3, -1)]).toEqual([600, 300]);
  });

  test("a press held past holdMs is no stroke", async () => {
    const { hook, mouse } = await startMouseHook(backend, { holdMs: 20 });
    await mouse.drag([[300, 300]]);
    await delay(40);
    await mouse.move([600, 300]);
    await mouse.release();
    await delay(40);
    await hook.configure({});
    await mouse.draw(UP);
    expect(await hook.next()).toMatchObject({ name: "swipe-up" });
  });

  test.each([
    ["core", "xmodmap", ["-e", "pointer = 3 2 1"]],
    ["device", "xinput", ["set-button-map", "Xvfb mouse", "3", "2", "1"]],
  ])("follows a left-handed %s map", async (_, command, args) => {
    const { hook, mouse, display } = await startMouseHook(backend);
    execFileSync(command, args, { env: { ...process.env, DISPLAY: display }, stdio: "pipe" });
    await mouse.draw(RIGHT);
    await mouse.draw(UP, { button: BUTTON.left });
    expect(await hook.next()).toMatchObject({ name: "swipe-up" });
  });

  test("takes a new trigger and a new recognizer", async () => {
    const { hook, mouse } = await startMouseHook(backend);
    await hook.configure({ trigger: "middle" }, { builtins: false });
    await mouse.draw(line([300, 300], [340, 300], 2));
    await mouse.draw(RIGHT, { button: BUTTON.middle });
    expect(await hook.next()).toMatchObject({ type: "stroke", name: null, nearest: null });
  });

  test("the process ends by itself after close()", async () => {
    const { hook } = await startMouseHook(backend);
    expect(await hook.end()).toBe(0);
  });

  test.each([
    [undefined, {}, /DISPLAY is not set/],
    ["nonsense", {}, /Cannot connect to X display nonsense/],
    ["nonsense", { holdMs: -1 }, /holdMs must be a number/],
    ["nonsense", { chords: ["wheel" as "rocker"] }, /chords cannot hold wheel/],
    ["nonsense", { exclude: [{}] }, /needs a class or a title/],
  ])("refuses display %s with settings %j", async (display, settings, reason) => {
    const hook = spawnMouseHook(backend, display, settings);
    expect(await hook.next()).toEqual({ type: "refused", reason: expect.stringMatching(reason) });
    expect(await hook.next()).toBeUndefined();
  });
});
