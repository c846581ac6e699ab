import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BUTTON, line } from "../../bench/desktop/index.js";
import { click, press, release, SETTINGS } from "../mouse-hook/process.js";
import { scratchFolder } from "../support/instance.js";
import { behaves, openOn, type Platform, RIGHT, UP } from "./behaviour.js";
import { useWine } from "./wine/desk.js";
import { onWindows } from "./wine/session.js";

const onWine = (options?): Platform => ({
  backend: "windows",
  lacks: ["selection", "dock"],
  rig: useWine(options),
});

describe("windows", () => {
  const platform = onWine();
  behaves(platform);

  test("a gesture names the foreground application, not the one under the pointer", async () => {
    const { mouse, send, ask, next } = await openOn(platform);
    await send("app editor 700 0 200 200");
    await mouse.draw(RIGHT);
    const id = Number((await ask("foreground"))[1]);
    expect((await next()).window).toEqual({
      id,
      class: "desk",
      instance: "editor",
      title: "editor 中",
    });
  });

  test.each([
    ["an excluded", "200 200 500 200", { exclude: [{ class: "GAME" }] }],
    ["a full-screen", "0 0 1024 768", { excludeFullScreen: true }],
  ])("%s window gets the untouched button", async (_, area, settings) => {
    const { mouse, send, take, next } = await openOn(platform, settings);
    await mouse.draw(UP);
    expect(await next()).toMatchObject({ name: "swipe-up" });
    await send(`app game ${area}`);
    await mouse.draw(RIGHT);
    expect(await take(2)).toEqual([press(3, 300, 300), release(3, 600, 300)]);
  });

  test("the desktop does not count as full-screen", async () => {
    const { mouse, send, next } = await openOn(platform, { excludeFullScreen: true });
    await send("app Progman 0 0 1024 768");
    await mouse.draw(RIGHT);
    expect(await next()).toMatchObject({ name: "swipe-right" });
  });

  test("a right press during a left drag is the application's", async () => {
    const { mouse, take } = await openOn(platform);
    await mouse.drag([[300, 300]], { button: BUTTON.left });
    await mouse.draw(RIGHT);
    await mouse.release(BUTTON.left);
    expect((await take(4)).map(({ detail }) => detail)).toEqual([1, 3, 3, 1]);
  });

  test("a left button that stays down is reported", async () => {
    const { mouse, next } = await openOn(platform);
    await mouse.drag([[300, 300]], { button: BUTTON.left });
    expect(await next()).toEqual({ type: "held", button: "left" });
    await mouse.release(BUTTON.left);
    expect(await next()).toEqual({ type: "held", button: null });
  });

  test("the pointer is back in the user's hand after a replay", async () => {
    const { mouse, take, ask, configure } = await openOn(platform);
    await mouse.draw(line([300, 300], [340, 310], 2));
    expect(await take(2)).toEqual(click(3, 300, 300));
    await configure();
    expect(await ask("pointer")).toEqual(["340", "310"]);
  });

  test("parts of a notch add up to a chord, and otherwise pass unchanged", async () => {
    const { mouse, send, take, next } = await openOn(platform, { chords: ["wheel-up"] });
    await mouse.drag([[300, 300]]);
    for (let part = 0; part < 5; part++) await send("wheel 30");
    await mouse.release();
    await send("wheel -15");
    expect(await take(1)).toEqual([{ type: "wheel", detail: -15, x: 300, y: 300 }]);
    await mouse.draw(RIGHT);
    expect([await next(), await next()]).toMatchObject([
      { name: "wheel-up" },
      { name: "swipe-right" },
    ]);
  });

  test("Esc reaches the application unless it cancels a stroke", async () => {
    const { mouse, holding, typed } = await openOn(platform);
    await mouse.drag(RIGHT);
    await holding(["escape", "escape"]);
    await mouse.release();
    expect((await typed("key")).filter(([, , down]) => down === "1")).toEqual([]);
    await holding(["escape"]);
    expect(await typed("char")).toEqual([["27"]]);
  });

  test("Alt held for a gesture is not released alone, which would open the menu bar", async () => {
    const { mouse, holding, typed, configure } = await openOn(platform, {
      modifierSets: [["alt"]],
    });
    await holding(["alt"], () => mouse.draw(RIGHT).then(() => configure()));
    expect((await typed("key")).map(([, key]) => Number(key))).toEqual([0x12, 0xe8, 0xe8, 0x12]);
  });

  test("the button is freed while JavaScript stalls", async () => {
    const { stage, mouse, take } = await openOn(platform);
    const flag = join(scratchFolder(), "go-on");
    const stalled = stage.call("stall", onWindows(flag));
    const arrived = [];
    while (arrived.length === 0) {
      await mouse.draw(RIGHT);
      arrived.push(...(await take()));
    }
    writeFileSync(flag, "");
    await stalled;
    expect(arrived[0]).toEqual(press(3, 300, 300));
  });

  describe("a hook that no longer hears the mouse", () => {
    /** Moves the mouse about until `sign` has come. */
    async function fidgetUntil(mouse, sign) {
      const fidget = setInterval(() => mouse.move([300 + Math.random() * 4, 300]), 20);
      return sign.finally(() => clearInterval(fidget));
    }

    test("cancels the stroke whose end it missed, and comes back", async () => {
      const { mouse, send, next } = await openOn(platform);
      await mouse.drag(RIGHT);
      await send("deafen");
      await mouse.release();
      expect(await fidgetUntil(mouse, next())).toEqual({ type: "cancelled" });
      await mouse.draw(UP);
      expect(await next()).toMatchObject({ name: "swipe-up" });
    });

    test("leaves no button down", async () => {
      const { mouse, send, take, expectNothingMore } = await openOn(platform);
      await mouse.drag([[300, 300]]);
      await send("deafen");
      await mouse.release();
      expect(await take(1)).toEqual([release(3, 300, 300)]);
      expect(await fidgetUntil(mouse, take(2))).toMatchObject([
        { type: "press" },
        { type: "release" },
      ]);
      await expectNothingMore();
    });
  });
});

describe("windows at 200%", () => {
  const platform = onWine(async () => ({ dpi: 192 }));

  test("distances double, and positions are real pixels", async () => {
    const { mouse, next, take } = await openOn(platform);
    await mouse.draw(line([301, 301], [421, 301]));
    expect(await next()).toMatchObject({ type: "short" });
    expect(await take(2)).toEqual(click(3, 301, 301));
    await mouse.draw(line([301, 301], [501, 301]));
    const { name, points } = await next();
    expect([name, points[0], points.at(-3)]).toEqual(["swipe-right", 301, 501]);
  });

  test("a hook that only listens is told the scale, and the window under the pointer", async () => {
    const { stage, mouse, send } = await platform.rig();
    await send("app editor 700 0 200 200");
    await mouse.move([400, 100]);
    expect(await stage.call("listen", SETTINGS, 120)).toMatchObject({ type: "short" });
    expect(await stage.call("listen", SETTINGS, 200)).toMatchObject({
      window: { instance: "editor" },
      drawnOn: { instance: "main" },
    });
  });
});

describe("windows for a left-handed user", () => {
  const platform = onWine(async () => ({ swapped: true }));

  // Wine keeps the setting but, unlike Windows, does not swap injected buttons. So the application
  // here sees the physical button that Windows would turn back into a right click.
  test("a right click is replayed on the physical left button", async () => {
    const { mouse, take } = await openOn(platform);
    await mouse.click([50, 60]);
    expect(await take(2)).toEqual(click(BUTTON.left, 50, 60));
  });
});
