import { open } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { BUTTON, KEY, line } from "../../bench/desktop/index.js";
import { scratchFolder } from "../support/instance.js";
import { click, expectNothingMore, holding, press, release, startMouseHook } from "./process.js";
import { PATIENT, run } from "./programs.js";

const RIGHT = line([300, 300], [600, 300]);
const UP = line([300, 600], [300, 300]);
const PANIC = [KEY.ctrl, KEY.alt, KEY.shift, KEY.escape];
const LONG_MS = 60_000;

describe.runIf(process.platform === "linux").each(["x11", "uiohook"] as const)("%s", (backend) => {
  /** The hook's events so far. With x11, its grabs have then caught up with them too. */
  const start = async (settings = {}) => {
    const desktop = await startMouseHook(backend, settings);
    return { ...desktop, caughtUp: () => desktop.hook.call("setFrontEndFocused", false) };
  };

  test("progress adds up to the stroke, and names it once it is long enough", async () => {
    const { hook, mouse } = await start();
    await mouse.draw(RIGHT);
    const progress = [];
    let event = await hook.nextOfAny();
    for (; event.type === "progress"; event = await hook.nextOfAny()) progress.push(event);
    expect(progress.flatMap(({ points }) => [...points])).toEqual([...event.points]);
    expect(progress.map(({ first }) => first)).toEqual(progress.map((_, index) => index === 0));
    expect(progress[0]).toMatchObject({ name: null, modifiers: [], window: null });
    expect(progress.at(-1)).toMatchObject({ name: "swipe-right", score: event.score });
  });

  test("Esc cancels a drawing, and no other key does", async () => {
    const desktop = await start();
    for (const [code, type] of [
      [KEY.escape, "cancelled"],
      [KEY.a, "stroke"],
    ] as const) {
      await desktop.mouse.drag(RIGHT);
      await desktop.caughtUp();
      await holding(desktop, [code]);
      await desktop.mouse.release();
      expect(await desktop.hook.next()).toMatchObject({ type });
    }
  });

  test("a gesture is settled by Esc, by the next gesture, by a pause or by time", async () => {
    const desktop = await start({ confirmMs: LONG_MS });
    const { hook, mouse } = desktop;
    const stroke = async () => expect(await hook.next()).toMatchObject({ name: "swipe-right" });
    const settled = (cancelled: boolean) => ({ type: "settled", cancelled });
    await mouse.draw(RIGHT);
    await stroke();
    await desktop.caughtUp();
    await holding(desktop, [KEY.escape]);
    expect(await hook.next()).toEqual(settled(true));

    await mouse.draw(RIGHT);
    await stroke();
    await mouse.draw(RIGHT);
    expect(await hook.nextOfAny()).toEqual(settled(false));
    await stroke();
    const before = await hook.call("setPaused", true);
    expect(before[0] ?? (await hook.next())).toEqual(settled(true));

    await hook.call("setPaused", false);
    await hook.configure({ confirmMs: 20 });
    await mouse.draw(RIGHT);
    await stroke();
    expect(await hook.next()).toEqual(settled(false));
  });

  test("the wheel and the rocker are chords, and never also a stroke", async () => {
    const { hook, mouse, xtest } = await start({ chords: ["wheel-up", "wheel-down", "rocker"] });
    await mouse.drag([[300, 300]]);
    for (const [button, name] of [
      [BUTTON.wheelUp, "wheel-up"],
      [BUTTON.wheelDown, "wheel-down"],
      [BUTTON.left, "rocker"],
    ] as const) {
      await xtest.click([300, 300], button);
      expect(await hook.next()).toMatchObject({ type: "chord", name, modifiers: [], window: null });
    }
    await mouse.move([600, 300]);
    await mouse.release();
    await mouse.draw(UP);
    expect(await hook.next()).toMatchObject({ name: "swipe-up" });
  });

  describe.each(["mouse", "xtest"] as const)("a double-click of the %s", (device) => {
    test.each([false, true])("delays neither click (menu: %s)", async (menu) => {
      const desktop = await start({ chords: ["double-click"], doubleClickMs: LONG_MS });
      if (menu) await desktop.probe.armMenu();
      await desktop[device].click([50, 60]);
      expect(await desktop.probe.take(2)).toEqual(click(3, 50, 60));
      expect(await desktop.caughtUp()).toEqual([]);
      await desktop[device].click([52, 60]);
      expect(await desktop.probe.take(2)).toEqual(click(3, 52, 60));
      expect(await desktop.hook.next()).toMatchObject({ type: "chord", name: "double-click" });
    });
  });

  test("bound modifiers are reported, and any others bypass the hook", async () => {
    const desktop = await start({ modifierSets: [["ctrl", "shift"], ["alt"], ["super"]] });
    await desktop.mouse.draw(UP);
    await holding(desktop, [KEY.ctrl], () => desktop.mouse.draw(UP));
    const buttons = (await desktop.probe.take()).filter(({ detail }) => detail === 3);
    const drag = [press(3, 300, 600), release(3, 300, 300)];
    expect(buttons).toEqual([...drag, ...drag]);
    for (const modifiers of [["ctrl", "shift"], ["alt"], ["super"]] as const) {
      const codes = modifiers.map((name) => KEY[name]);
      await holding(desktop, codes, () => desktop.mouse.draw(RIGHT));
      expect(await desktop.hook.next()).toMatchObject({ name: "swipe-right", modifiers });
    }
  });

  test("a paused hook reports nothing but the panic chord, which toggles the pause", async () => {
    const desktop = await start();
    const { hook, mouse, probe } = desktop;
    await hook.call("setPaused", true);
    expect(await probe.grabbed(3)).toBe(false);
    await mouse.draw(UP);
    await holding(desktop, PANIC);
    expect(await hook.next()).toEqual({ type: "panic", paused: false });
    await desktop.caughtUp();
    await mouse.drag(RIGHT);
    await holding(desktop, PANIC);
    expect(await hook.next()).toEqual({ type: "cancelled" });
    expect(await hook.next()).toEqual({ type: "panic", paused: true });
    await mouse.release();
    await hook.call("setPaused", false);
    await mouse.draw(RIGHT);
    expect(await hook.next()).toMatchObject({ name: "swipe-right" });
  });

  test("distances follow Xft.dpi as it changes, and points stay in screen pixels", async () => {
    const desktop = await start();
    const path = line([300, 300], [420, 300], 3);
    await desktop.mouse.draw(path);
    expect(await desktop.hook.next()).toMatchObject({ type: "stroke" });
    run(desktop, "xrdb", ["-nocpp", "-merge"], "Xft.dpi: 192\n");
    await desktop.mouse.draw(path);
    const event = await desktop.hook.next();
    expect(event.type).toBe("short");
    expect([...event.points.slice(-3, -1)]).toEqual([420, 300]);
  });
});

describe.runIf(process.platform === "linux")("what the window gets under x11", () => {
  const escapeTap = ["keydown", "keyup"].map((type) =>
    expect.objectContaining({ type, detail: 9 }),
  );

  test("Esc, except while it cancels", async () => {
    const desktop = await startMouseHook("x11", { confirmMs: LONG_MS });
    const { hook, mouse, probe } = desktop;
    const tapEscape = async () => {
      await hook.call("setPaused", false);
      await holding(desktop, [KEY.escape]);
      return probe.take();
    };
    expect(await tapEscape()).toEqual(escapeTap);
    await mouse.drag(RIGHT);
    expect(await tapEscape()).toEqual([]);
    await mouse.release();
    expect(await tapEscape()).toEqual(escapeTap);
    await mouse.draw(RIGHT);
    expect(await tapEscape()).toEqual([]);
    expect(await tapEscape()).toEqual(escapeTap);
    await expectNothingMore(desktop);
  });

  test("an Esc that was grabbed after the time to confirm had run out", async () => {
    const desktop = await startMouseHook("x11", { confirmMs: 1 });
    await desktop.mouse.drag(RIGHT);
    await desktop.hook.call("setPaused", false);
    await desktop.hook.whileStopped(async () => {
      await desktop.mouse.release();
      await delay(5);
      await holding(desktop, [KEY.escape]);
      expect(await desktop.probe.take()).toEqual([]);
    });
    expect(await desktop.probe.take(2)).toEqual(escapeTap);
  });

  test("nothing from a held Esc, which cancels once", async () => {
    const desktop = await startMouseHook("x11");
    run(desktop, "xset", ["r", "rate", "10", "100"]);
    await desktop.mouse.drag(RIGHT);
    await desktop.hook.call("setPaused", false);
    await holding(desktop, [KEY.escape], () => delay(100));
    await desktop.mouse.release();
    await expectNothingMore(desktop);
  });

  test("nothing from an Esc that has moved to another key", async () => {
    const desktop = await startMouseHook("x11");
    await holding(desktop, [KEY.a]);
    await desktop.probe.take(2);
    run(desktop, "xmodmap", ["-e", `keycode ${KEY.a} = Escape`]);
    await desktop.mouse.drag(RIGHT);
    await desktop.hook.call("setPaused", false);
    await holding(desktop, [KEY.a]);
    await desktop.mouse.release();
    expect(await desktop.hook.next()).toEqual({ type: "cancelled" });
    await expectNothingMore(desktop);
  });

  test("nothing from a chord", async () => {
    const desktop = await startMouseHook("x11", { chords: ["wheel-up", "rocker"] });
    for (const button of [BUTTON.wheelUp, BUTTON.left]) {
      await desktop.mouse.drag([[300, 300]]);
      await desktop.xtest.click([300, 300], button);
      await desktop.mouse.release();
    }
    await expectNothingMore(desktop);
  });

  test("a withheld press, at the panic chord", async () => {
    const desktop = await startMouseHook("x11");
    await desktop.mouse.drag([[300, 300]]);
    await holding(desktop, PANIC);
    expect(await desktop.hook.next()).toEqual({ type: "panic", paused: true });
    await desktop.hook.call("setPaused", true);
    await desktop.mouse.release();
    const events = await desktop.probe.take();
    expect(events.filter(({ detail }) => detail === 3)).toEqual(click(3, 300, 300));
  });

  test("the clicks and drags of a mouse that is plugged in later", async () => {
    const desktop = await startMouseHook("x11", { holdMs: 30 });
    run(desktop, "xinput", ["disable", "Xvfb mouse"]);
    await desktop.xtest.click([50, 60]);
    expect(await desktop.probe.take(2)).toEqual(click(3, 50, 60));
    run(desktop, "xinput", ["enable", "Xvfb mouse"]);
    await desktop.mouse.press();
    expect(await desktop.probe.take(1)).toEqual([press(3, 50, 60)]);
    await desktop.mouse.release();
    expect(await desktop.probe.take(1)).toEqual([release(3, 50, 60)]);
    await desktop.hook.configure({});
    await desktop.mouse.draw(RIGHT);
    expect(await desktop.hook.next()).toMatchObject({ name: "swipe-right" });
  });

  test("the button, while JavaScript is stalled; the stale stroke never acts", async () => {
    const desktop = await startMouseHook("x11", { confirmMs: 1 });
    const { hook, mouse, probe } = desktop;
    const fifo = join(scratchFolder(), "wake");
    run(desktop, "mkfifo", [fifo]);
    hook.child.send({ type: "stall", fifo });
    // Opening it returns once the hook's process is blocked in reading it.
    const writer = await open(fifo, "w");
    const began = performance.now();
    await mouse.draw(RIGHT);
    const drawMs = performance.now() - began;
    await expect.poll(() => probe.grabbed(3), PATIENT).toBe(false);
    await mouse.draw(UP);
    expect(await probe.take()).toEqual([press(3, 300, 600), release(3, 300, 300)]);
    // The grab ended when the first progress was overdue. The stroke came this much later at most.
    await delay(drawMs + 200);
    await writer.close();
    expect(await hook.next()).toEqual({ type: "cancelled" });
    await expect.poll(() => probe.grabbed(3), PATIENT).toBe(true);
    await mouse.draw(UP);
    expect(await hook.next()).toMatchObject({ name: "swipe-up" });
  });
});
