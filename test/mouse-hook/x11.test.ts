import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { BUTTON, KEY, line } from "../../bench/desktop/index.js";
import {
  click,
  expectNothingMore,
  press,
  release,
  spawnMouseHook,
  startMouseHook,
} from "./process.js";

const RIGHT = line([300, 300], [600, 300]);

describe.runIf(process.platform === "linux")("x11", () => {
  describe.each(["mouse", "xtest"] as const)("with the %s", (device) => {
    test("the window gets nothing from a gesture", async () => {
      const desktop = await startMouseHook("x11");
      await desktop[device].draw(RIGHT);
      await expectNothingMore(desktop);
    });

    test("a wobbly click lands at the press, and the pointer stays", async () => {
      const desktop = await startMouseHook("x11");
      await desktop[device].draw(line([300, 300], [340, 310], 2));
      expect(await desktop.probe.take(2)).toEqual(click(3, 300, 300));
      expect(await desktop.probe.pointer()).toEqual([340, 310]);
      await expectNothingMore(desktop);
    });

    test("a held press is handed over, and drags", async () => {
      const desktop = await startMouseHook("x11", { holdMs: 30 });
      await desktop[device].drag([[300, 300]]);
      expect(await desktop.probe.take(1)).toEqual([press(3, 300, 300)]);
      await desktop[device].move([600, 300]);
      expect(await desktop.probe.pointer()).toEqual([600, 300]);
      await desktop[device].release();
      expect(await desktop.probe.take(1)).toEqual([release(3, 600, 300)]);
      await desktop.hook.configure({});
      await desktop[device].draw(RIGHT);
      await expectNothingMore(desktop);
    });

    test("clicks that queue up behind a held press each arrive once", async () => {
      const desktop = await startMouseHook("x11");
      const mouse = desktop[device];
      await desktop.hook.whileStopped(async () => {
        await mouse.click([100, 100]);
        await mouse.click([500, 100]);
        await mouse.drag(RIGHT);
      });
      await mouse.release();
      expect(await desktop.hook.next()).toMatchObject({ name: "swipe-right" });
      expect(await desktop.probe.take(4)).toEqual([...click(3, 100, 100), ...click(3, 500, 100)]);
      await expectNothingMore(desktop);
    });

    test.each([
      ["clicks race with their replays", 60_000],
      ["releases race with hand-overs", 0],
    ])("none is lost, doubled or stuck when %s", async (_, holdMs) => {
      const desktop = await startMouseHook("x11", { holdMs });
      const count = 300;
      await desktop[device].move([50, 50]);
      for (let i = 0; i < count; i++) {
        await desktop[device].press();
        await desktop[device].release();
      }
      const expected = Array.from({ length: count }, () => click(3, 50, 50)).flat();
      expect(await desktop.probe.take(2 * count)).toEqual(expected);
      await expectNothingMore(desktop);
    });

    test("a chord before any drawing goes to the window, in order", async () => {
      const desktop = await startMouseHook("x11");
      await desktop[device].drag([[300, 300]]);
      await desktop[device].press(BUTTON.left);
      expect(await desktop.probe.take(2)).toEqual([press(3, 300, 300), press(1, 300, 300)]);
      await desktop[device].release();
      await desktop[device].release(BUTTON.left);
      expect(await desktop.probe.take(2)).toEqual([release(3, 300, 300), release(1, 300, 300)]);
      await expectNothingMore(desktop);
    });

    test.each(["close", "exit"] as const)("a withheld press survives %s", async (how) => {
      const desktop = await startMouseHook("x11");
      await desktop[device].drag([[300, 300]]);
      expect(await desktop.hook.end(how)).toBe(0);
      await desktop[device].release();
      expect(await desktop.probe.take()).toEqual(click(3, 300, 300));
    });

    test.each(["core", "device"])("a left-handed %s map holds for click and drag", async (map) => {
      const desktop = await startMouseHook("x11");
      const options = { env: { ...process.env, DISPLAY: desktop.display }, stdio: "pipe" } as const;
      const name = device === "mouse" ? "Xvfb mouse" : "Virtual core XTEST pointer";
      if (map === "core") execFileSync("xmodmap", ["-e", "pointer = 3 2 1"], options);
      else execFileSync("xinput", ["set-button-map", name, "3", "2", "1"], options);

      await desktop[device].click([50, 60], BUTTON.left);
      expect(await desktop.probe.take(2)).toEqual(click(3, 50, 60));
      await desktop.hook.configure({ holdMs: 30 });
      await desktop[device].press(BUTTON.left);
      expect(await desktop.probe.take(1)).toEqual([press(3, 50, 60)]);
      await desktop[device].move([400, 60]);
      await desktop[device].release(BUTTON.left);
      expect(await desktop.probe.take(1)).toEqual([release(3, 400, 60)]);
    });
  });

  test("the wheel before any drawing goes to the window with the press", async () => {
    const { mouse, xtest, probe } = await startMouseHook("x11");
    await mouse.drag([[300, 300]]);
    await xtest.click([300, 300], BUTTON.wheelUp);
    expect(await probe.take(3)).toEqual([press(3, 300, 300), ...click(4, 300, 300)]);
  });

  test("a button that cancels a stroke is swallowed, even if it outlasts the trigger", async () => {
    const desktop = await startMouseHook("x11");
    await desktop.mouse.drag(RIGHT);
    await desktop.mouse.press(BUTTON.left);
    await desktop.mouse.release();
    await desktop.mouse.release(BUTTON.left);
    await expectNothingMore(desktop);
  });

  test("gestures work under every combination of lock keys", async () => {
    const { hook, mouse, key } = await startMouseHook("x11");
    for (const code of [KEY.capsLock, KEY.numLock, KEY.capsLock]) {
      await key(code, true);
      await key(code, false);
      await mouse.draw(RIGHT, { stepMs: 0 });
      expect(await hook.next()).toMatchObject({ name: "swipe-right" });
    }
  });

  test("a press withheld across a change of trigger is still replayed", async () => {
    const desktop = await startMouseHook("x11");
    await desktop.mouse.drag([[300, 300]]);
    await desktop.hook.configure({ trigger: "middle" });
    await desktop.mouse.release();
    expect(await desktop.probe.take(2)).toEqual(click(3, 300, 300));
    await desktop.mouse.draw(RIGHT);
    expect(await desktop.probe.take()).toEqual([press(3, 300, 300), release(3, 600, 300)]);
  });

  test("closing in mid-stroke leaves the window no stray release", async () => {
    const desktop = await startMouseHook("x11");
    await desktop.mouse.drag(RIGHT);
    expect(await desktop.hook.end()).toBe(0);
    await desktop.mouse.release();
    await expectNothingMore(desktop);
  });

  test("a second hook is refused, and the first goes on", async () => {
    const { hook, mouse, display } = await startMouseHook("x11");
    const reason = expect.stringMatching(/Another program holds mouse button 3/);
    expect(await spawnMouseHook("x11", display).next()).toEqual({ type: "refused", reason });
    await mouse.draw(RIGHT);
    expect(await hook.next()).toMatchObject({ name: "swipe-right" });
  });

  test("a new trigger that is taken ends the hook, and frees the old one", async () => {
    const desktop = await startMouseHook("x11");
    await spawnMouseHook("x11", desktop.display, { trigger: "middle" }).next();
    await desktop.mouse.drag([[300, 300]]);
    await desktop.hook.configure({ trigger: "middle" });
    const reason = expect.stringMatching(/Another program holds mouse button 2/);
    expect(await desktop.hook.next()).toEqual({ type: "lost", reason });
    await desktop.mouse.release();
    expect(await desktop.probe.take()).toEqual(click(3, 300, 300));
  });

  test("the loss of the display is reported", async () => {
    const { hook, stop } = await startMouseHook("x11");
    await stop();
    expect(await hook.next()).toEqual({ type: "lost", reason: expect.stringMatching(/gone away/) });
    expect(await hook.end()).toBe(0);
  });

  test("the hook thread sleeps while the pointer moves", async () => {
    const desktop = await startMouseHook("x11");
    await expectNothingMore(desktop);
    const before = desktop.hook.sleeps();
    for (const position of line([0, 0], [1000, 700], 500)) await desktop.mouse.move(position);
    // The few allow for the end of the replay above.
    expect(desktop.hook.sleeps() - before).toBeLessThan(5);
  });
});
